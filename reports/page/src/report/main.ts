// The entry point of report.html.
export {};
