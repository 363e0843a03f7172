// Holds a step back until all its pictures can be shown, and offers to try again.

const SLOW_PICTURES_MS = 8000;

async function awaitPictures(form) {
  const [loading, stuck] = [query("#pictures-loading"), query("#pictures-stuck")];
  const [pictures, button] = [[...document.images], form.querySelector("button")];
  button.disabled = true;
  for (;;) {
    [loading.hidden, stuck.hidden] = [false, true];
    const offerRetry = () => ([loading.hidden, stuck.hidden] = [true, false]);
    const slow = setTimeout(offerRetry, SLOW_PICTURES_MS);
    const retried = new Promise((resolve) => (stuck.querySelector("button").onclick = resolve));
    const decoded = Promise.all(pictures.map((picture) => picture.decode())).then(
      () => "decoded",
      () => (offerRetry(), retried),
    );
    const outcome = await Promise.race([decoded, retried]);
    clearTimeout(slow);
    if (outcome === "decoded") break;
    window.stop(); // or the retry would queue behind a request that crawls
    for (const picture of pictures.filter((p) => !p.complete || !p.naturalWidth)) {
      picture.src = picture.getAttribute("src");
    }
  }
  loading.hidden = stuck.hidden = true;
  button.disabled = false;
}

// base.css sizes pictures by the window. Size can be what a rule is about, so the size at the
// start of a block holds to its end, even if the window changes.
function holdPictureSize() {
  const sizeByWindow = getComputedStyle(document.body).getPropertyValue("--picture");
  remember({ pictureSize: memory.pictureSize ?? sizeByWindow });
  query("main").style.setProperty("--picture", memory.pictureSize);
}
