/** Ends a command with a message for the person and no stack trace. */
export class Failure extends Error {
  constructor(message: string, readonly exitCode = 1) {
    super(message);
  }
}

export class HomeInUse extends Failure {}
