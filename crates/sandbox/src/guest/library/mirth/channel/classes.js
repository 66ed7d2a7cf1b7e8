// The classes whose objects scripts get hold of. The import takes their methods for ones that it has.

export { DatabaseConnection, ResultSet } from "./database.js";
export { GlobalMap } from "./global-maps.js";
export { MessageHeaders, MessageParameters } from "./http.js";
export { StatusValue } from "./responses.js";
export { DestinationSet } from "./routing.js";
export { Reader } from "./batches.js";
export { ConnectorMessage, Message, MessageContent } from "./stage.js";
