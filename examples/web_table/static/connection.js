// A socket to one table that keeps coming back, and holds on to the seat's token.

import { _, language } from "./api.js";

const LONGEST_WAIT = 3000;
// A network can drop without closing the socket, and only a missing answer shows it.
const QUIET_BEFORE_PING = 5000;
const PATIENCE = 5000;

/** Returns `send(message)`. `on` has `update(frame)`, `refused(frame)` and `online(boolean)`. */
export function connect(table, on) {
  const key = `token:${table}`;
  // A tab keeps its own seat. A new tab gets the one that this browser took last.
  const stores = [sessionStorage, localStorage];
  const token = () => sessionStorage.getItem(key) ?? localStorage.getItem(key);
  let socket,
    timer,
    wait = 250,
    awaitingReply = false;

  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function transmit(message) {
    socket.send(JSON.stringify(message));
    after(PATIENCE, drop);
  }

  function open() {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/tables/${table}/socket`);
    socket.onopen = () => transmit({ type: "hello", token: token(), language });
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = drop;
    after(PATIENCE, drop);
  }

  function drop() {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    // A move in flight was stored or it was not. The first update will show which.
    awaitingReply = false;
    on.online(false);
    after(wait, open);
    wait = Math.min(wait * 1.5, LONGEST_WAIT);
  }

  function receive(frame) {
    after(QUIET_BEFORE_PING, () => transmit({ type: "ping" }));
    if (frame.type === "pong") return;
    if (frame.type === "update") {
      wait = 250;
      on.online(true);
      return on.update(frame);
    }
    awaitingReply = false;
    if (frame.token) stores.forEach((store) => store.setItem(key, frame.token));
    if (frame.rule === "bad-token") stores.forEach((store) => store.removeItem(key));
    else if (frame.type === "refused") on.refused(frame);
  }

  open();
  return (message) => {
    if (socket.readyState !== WebSocket.OPEN)
      return on.refused({ message: _("Not connected. Try again in a moment") });
    if (awaitingReply) return;
    awaitingReply = true;
    transmit(message);
  };
}
