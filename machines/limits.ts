/** The most that Vak takes in at once. Past these it refuses before doing any work. */

export const MESSAGE_CHARACTERS = 200_000;
export const ATTACHMENT_BYTES = 50 * 1024 * 1024;
export const ATTACHMENTS_PER_MESSAGE = 20;
/** Any request body without a file. A message of the longest kind fits, however it is escaped. */
export const BODY_BYTES = 2 * 1024 * 1024;
