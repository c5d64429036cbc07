// The entry point of the thread that holds the workbench's models.
import "./flag-names.ts";
import "../server/model-worker.ts";
