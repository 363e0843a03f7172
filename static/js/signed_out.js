// Safari keeps a page for Back even if told not to store it. After a sign-out, it must not show.

const lastSignOut = () => localStorage.getItem("signed-out-at");
const atLoad = lastSignOut();

document.querySelector("#sign-out")?.addEventListener("submit", () => {
  localStorage.setItem("signed-out-at", Date.now());
});

addEventListener("pageshow", () => {
  if (lastSignOut() === atLoad) return;
  document.body.replaceChildren();
  location.replace(location.pathname + location.search); // not `reload`, which would send a form again
});
