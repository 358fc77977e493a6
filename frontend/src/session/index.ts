export * from "./changes";
export * from "./current";
export * from "./focus";
export * from "./positions";
export * from "./events";
export * from "./question";
