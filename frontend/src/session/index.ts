export * from "./changes";
export * from "./current";
export * from "./focus";
export * from "./layout";
export * from "./events";
export * from "./question";
export * from "./reads";
export * from "./wayIn";
