// Moves through the slides, and keeps the lecturer's notes in step with them.
"use strict";
document.documentElement.classList.add("scripted");

addEventListener("DOMContentLoaded", () => {
  const MOVES = {
    ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, End: Infinity,
    ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity,
  };
  const CHECK_MS = 5000, STILL_MS = 3000;
  const deck = document.getElementById("deck");
  const name = document.querySelector("[data-channel]")?.dataset.channel;
  const channel = name && new BroadcastChannel(`slides-${name}`);
  const slides = () => [...document.querySelectorAll("[data-slide]")];
  const placeOf = key => slides().findIndex(slide => slide.id === key);
  let place = 0;

  function show(wanted) {
    const all = slides();
    place = Math.max(0, Math.min(all.length - 1, wanted));
    for (const slide of all) slide.removeAttribute("aria-current");
    all[place].setAttribute("aria-current", "true");
    if (deck) document.getElementById("place").textContent = `${place + 1} / ${all.length}`;
    else all[place].scrollIntoView({block: "center"});
    // Safari refuses to change the address as fast as a held key repeats.
    try { history.replaceState(null, "", `#${all[place].id}`); } catch {}
  }

  const announce = () => channel?.postMessage(slides()[place].id);

  function move(by) {
    show(place + by);
    announce();
  }

  addEventListener("keydown", event => {
    const pressesButton = event.key === " " && event.target.matches("button:focus-visible");
    if (!(event.key in MOVES) || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(event.key === " " && event.shiftKey ? -1 : MOVES[event.key]);
  });
  if (channel) channel.onmessage = ({data}) => {
    if (data === null) { if (deck) announce(); }
    else if (placeOf(data) >= 0) show(placeOf(data));
  };
  if (!deck) return channel.postMessage(null); // The notes ask where the slides are.

  const followAddress = () => move(placeOf(location.hash.slice(1)) - place);
  followAddress();
  addEventListener("hashchange", followAddress);
  deck.addEventListener("click", event => move(event.clientX < innerWidth / 4 ? -1 : 1));
  for (const button of document.querySelectorAll("[data-move]")) {
    button.addEventListener("click", () => {
      move(Number(button.dataset.move));
      if (!button.matches(":focus-visible")) button.blur(); // or the clicker's space would press it
    });
  }

  const printer = document.getElementById("print");
  printer.hidden = false;
  printer.addEventListener("click", () => {
    printer.blur();
    print();
  });
  // The PDF's address opens the print dialog, once the pictures have loaded and not on a reload.
  if (new URLSearchParams(location.search).get("download") === "pdf") {
    history.replaceState(null, "", location.pathname + location.hash);
    addEventListener("load", () => print());
  }

  const fullScreen = document.getElementById("full-screen");
  fullScreen.hidden = !document.fullscreenEnabled;
  fullScreen.addEventListener("click", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
    fullScreen.blur();
  });

  let resting;
  function stir() {
    document.body.classList.remove("still");
    clearTimeout(resting);
    resting = setTimeout(() => document.body.classList.add("still"), STILL_MS);
  }
  addEventListener("pointermove", stir);
  stir();

  // A withdrawal must leave the projector too. With no answer from the server, the slides stay.
  async function check() {
    try {
      const reply = await fetch(`?since=${deck.dataset.version}`);
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      const fresh = page.getElementById("deck");
      if (fresh) {
        const key = slides()[place].id;
        deck.dataset.version = fresh.dataset.version;
        deck.replaceChildren(...fresh.childNodes);
        show(placeOf(key) < 0 ? place : placeOf(key));
      }
    } catch {}
    setTimeout(check, CHECK_MS);
  }
  if (channel) setTimeout(check, CHECK_MS); // Only the staff's page: a hall of readers costs nothing.
});
