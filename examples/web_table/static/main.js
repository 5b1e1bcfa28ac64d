import { translatePage } from "./api.js";
import { $, fill } from "./felt/dom.js";
import { openLobby } from "./lobby.js";
import { openRoom } from "./room.js";

const table = location.pathname.match(/^\/t\/([^/]+)/)?.[1];
try {
  await translatePage();
  await (table ? openRoom(table) : openLobby());
} catch (error) {
  fill($("problem-text"), error.message);
  $("lobby").hidden = true;
  $("problem").hidden = false;
}
