/** When the process should end: on a signal, or because its launcher is gone. */
import process from "node:process";

export function untilToldToStop(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => resolve());
    process.on("disconnect", resolve);
    if (process.send && !process.connected) resolve();
  });
}
