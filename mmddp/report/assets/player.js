// Playing an utterance. A clip is [address] for a whole file, or [address, start, end].

const [player, film, sound, trouble] = ["player", "film", "sound", "trouble"].map(
  (id) => document.getElementById(id)
);
let playing = null;

function stop() {
  film.pause();
  sound.pause();
  player.hidden = true;
  playing?.row.classList.remove("playing");
  playing = null;
}

/** Play the utterance, or stop it if it is playing. Its sound may be in a file of its own. */
function toggle(unit, row) {
  const again = playing?.row === row;
  stop();
  if (again || !(unit.sound || unit.film)) return;
  const apart = unit.sound && unit.sound[0] !== unit.film?.[0];
  const own = playing = { row, leader: apart ? sound : film, end: (unit.sound ?? unit.film)[2] };
  row.classList.add("playing");
  film.muted = Boolean(apart);
  player.hidden = film.hidden = !unit.film;
  trouble.hidden = true;
  for (const [element, clip] of [[film, unit.film], [sound, apart && unit.sound]]) {
    if (clip) start(element, clip, own).catch(() => playing === own && fail(element, clip[0]));
  }
  // `timeupdate` comes four times a second, which would let the next utterance's first word in.
  const timer = setInterval(() => {
    if (playing !== own) clearInterval(timer);
    else if (own.leader.ended || own.leader.currentTime >= own.end) stop();
  }, 15);
}

async function start(element, [address, time = 0], own) {
  if (element.getAttribute("src") !== address || !element.readyState) {
    element.src = address;
    await new Promise((loaded, failed) => Object.assign(element, { onloadedmetadata: loaded, onerror: failed }));
  }
  if (playing !== own) return;
  element.currentTime = time;
  await element.play();
}

function fail(element, address) {
  if (element !== playing.leader) {  // such as a still image, beside a sound file
    player.hidden = true;
    return;
  }
  stop();
  player.hidden = trouble.hidden = false;
  film.hidden = true;
  trouble.textContent = `Cannot play ${address}. It has moved, or is in a format that this browser lacks.`;
}

player.addEventListener("click", stop);
