// The entry point of a worker's child process.
import "./flag-names.ts";

export { default } from "../commands/worker/process.ts";
