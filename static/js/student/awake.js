// Keeps the screen on during the examples. Browsers offer a wake lock only over HTTPS, so on
// plain HTTP an invisible video plays instead. It is ten seconds of black and silence, made by
//   ffmpeg -f lavfi -i color=black:s=64x64:r=1 -f lavfi -i anullsrc=r=22050:cl=mono -t 10 \
//     -pix_fmt yuv420p -profile:v baseline -g 1 -b:a 8k -bitexact \
//     -bsf:v filter_units=remove_types=6 -movflags +faststart static/keep-awake.mp4

const VIDEO_ADDRESS = document.currentScript.dataset.video;
let wakeLock = null;
let video = null;

// Safari and Firefox stay awake only for a video with a sound track. Safari also needs it to be
// unmuted and without `loop`, and Chrome needs a muted one to fill the screen (see base.css).
function addVideo() {
  const added = document.createElement("video");
  Object.assign(added, { id: "keep-awake", src: VIDEO_ADDRESS, playsInline: true });
  added.setAttribute("aria-hidden", "true");
  added.ontimeupdate = () => {
    if (added.currentTime > added.duration / 2) added.currentTime = 0;
  };
  return document.body.appendChild(added);
}

function playVideo() {
  video ??= addVideo();
  video.play().catch((refusal) => {
    if (refusal.name !== "NotAllowedError") return;
    video.muted = true; // after a reload there has been no tap, and only this is allowed
    video.play().catch(() => {});
  });
}

function keepAwake() {
  if (navigator.wakeLock) wakeLock ??= navigator.wakeLock.request("screen").catch(() => null);
  else playVideo();
}

function allowSleep() {
  wakeLock?.then((lock) => lock?.release());
  wakeLock = null;
  if (!video) return;
  video.pause();
  video.muted = false;
}
