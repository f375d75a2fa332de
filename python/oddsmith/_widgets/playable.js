// Shows the frames that the kernel draws, and tells it which control was pressed. It knows no rules.
//
// A frame is an SVG of the game at rest. These attributes and classes in it say what to animate:
//
//   data-travel          a reel, which rolls down by so many pixels
//   data-fall            a symbol, which falls by so many
//   data-grow            a copy of an expanding wild, which slides by so many
//   data-from, data-to   a wheel, which turns from one angle to the other
//   .lever               a lever, which is pulled
//   .before, .after      what shows during the animation and what after it, so that the outcome
//                        is not given away
//   data-action          what a click on it presses

/** How long a frame stays once it has stopped, if another follows. In milliseconds, like all here. */
const readingTime = (frame) => Math.min(5000, 700 + 40 * frame.status.length);
/** The same, for a player in a hurry. */
const GLIMPSE = 350;
/** How long the kernel has to answer a press. */
const PATIENCE = 3000;
const SILENCE =
  "Python has not answered. If a cell is running, wait for it. " +
  "If the kernel was restarted or shut down, run this cell again.";
/** The record keeps the lines of so many frames. One round has far fewer. */
const MAX_RECORDED = 1000;
/** Keys that would scroll the game out of view. */
const SCROLLING = [" ", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

/** Starts a frame's animations, and gives them. */
function animate(stage, isFirst) {
  const each = (selector, start) => [...stage.querySelectorAll(selector)].map(start);
  const move = (part, transforms, duration, easing) =>
    part.animate({ transform: transforms }, { duration, easing });
  const from = (height) => [`translateY(${-height}px)`, "translateY(0)"];
  return [
    ...each("[data-travel]", (reel, place, reels) => {
      const duration = (isFirst ? 700 : 400) + (500 * place) / reels.length;
      return move(reel, from(reel.dataset.travel), duration, "cubic-bezier(0.3, 0.1, 0.4, 1.07)");
    }),
    ...each("[data-fall]", (symbol) => move(symbol, from(symbol.dataset.fall), 550, "ease-in")),
    ...each("[data-grow]", (wild) => move(wild, from(wild.dataset.grow), 700, "ease-out")),
    ...each("[data-to]", (wheel) => {
      const path = [`rotate(${wheel.dataset.from - 1080}deg)`, `rotate(${wheel.dataset.to}deg)`];
      return move(wheel, path, 1400, "cubic-bezier(0.15, 0.6, 0.25, 1)");
    }),
    ...each(".lever", (lever) =>
      move(lever, ["scaleY(1)", "scaleY(-0.7)", "scaleY(1)"], isFirst ? 500 : 0, "ease-in-out"),
    ),
  ];
}

/**
 * Plays scenes in their order. A scene is the frames of one press. One that has another waiting is
 * hurried, but none is left out. `settle` is called as each frame comes to rest.
 */
class Projector {
  constructor(root, stage, settle) {
    Object.assign(this, { root, stage, settle, scenes: [], isInRound: false, stoppedAt: 0 });
  }

  add(scene) {
    if (this.scenes.push(scene) > 1) this.hurry();
    else this.run();
  }

  hurry() {
    this.isHurried = true;
    for (const animation of this.stage.getAnimations({ subtree: true })) animation.finish();
  }

  /** Lets the last frame be seen for so long, unless the player is in a hurry. */
  async linger(time) {
    while (performance.now() < this.stoppedAt + (this.isHurried ? Math.min(time, GLIMPSE) : time)) {
      await new Promise((resume) => setTimeout(resume, 30));
    }
  }

  async run() {
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (; this.scenes.length; this.scenes.shift()) {
      const scene = this.scenes[0];
      this.isHurried = this.scenes.length > 1;
      for (const [place, frame] of scene.frames.entries()) {
        if (place > 0) await this.linger(readingTime(scene.frames[place - 1]));
        else if (this.lastSceneLingers) await this.linger(GLIMPSE);
        this.isInRound = scene.frames.length > 1;
        this.stage.innerHTML = frame.svg;
        this.root.style.width = `${this.stage.firstElementChild.getAttribute("width")}px`;
        if (scene.is_animated && !isCalm && !this.isHurried) {
          this.root.classList.add("moving");
          await Promise.allSettled(animate(this.stage, place === 0).map((it) => it.finished));
          this.root.classList.remove("moving");
        }
        this.stoppedAt = performance.now();
        this.settle(frame, scene, place === scene.frames.length - 1);
      }
      this.isInRound = false;
      this.lastSceneLingers = scene.lingers;
    }
  }
}

function render({ model, el }) {
  const root = add(el, "div", "oddsmith-widget mathjax_ignore tex2jax_ignore");
  root.tabIndex = 0;
  const stage = add(root, "div", "oddsmith-stage");
  // The words come below all that can be pressed, so that nothing moves when they wrap.
  const bar = add(root, "div", "oddsmith-controls");
  const scene = () => model.get("_scene");
  const buttons = scene().controls.map(({ action, label }) => {
    const button = Object.assign(add(bar, "button", ""), { type: "button", textContent: label });
    button.dataset.action = action;
    return button;
  });
  const status = add(root, "div", "oddsmith-status");
  status.setAttribute("role", "status");
  const silence = add(root, "div", "oddsmith-silence");
  silence.setAttribute("role", "alert");
  const record = add(root, "div", "oddsmith-record");
  record.tabIndex = 0;
  record.setAttribute("role", "log");
  record.setAttribute("aria-label", "Wins and printed text");
  add(root, "div", "oddsmith-hint idle").textContent = "Click to play with the keyboard.";
  add(root, "div", "oddsmith-hint active").textContent = scene().hint;

  const projector = new Projector(root, stage, (frame, { controls, clears_record }, isLast) => {
    status.textContent = frame.status;
    if (clears_record) record.replaceChildren();
    if (frame.record.length) {
      add(record, "div", "").textContent = frame.record.join("\n");
      if (record.children.length > MAX_RECORDED) record.firstChild.remove();
      record.scrollTop = record.scrollHeight;
    }
    if (!isLast) return;
    controls.forEach(({ enabled }, place) => buttons[place].setAttribute("aria-disabled", !enabled));
  });

  let alarm = null;
  function press(action) {
    if (projector.isInRound) return projector.hurry();
    alarm ??= setTimeout(() => (silence.textContent = SILENCE), PATIENCE);
    model.send(action);
  }
  function answered() {
    clearTimeout(alarm);
    alarm = null;
    silence.textContent = "";
  }

  root.addEventListener("click", (event) => {
    if (record.contains(event.target)) return; // It keeps the keys, to scroll with.
    root.focus({ preventScroll: true });
    const action = event.target.closest("[data-action]")?.dataset.action;
    if (action && event.detail !== 2) press(action); // A double click is one press.
  });
  const isShortcut = (event) =>
    event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
  // JupyterLab gets its shortcuts, but no plain key, which might delete the cell. It may look at a
  // key before the widget does, though never before the window.
  const sortKey = (event) => root.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut(event));
  window.addEventListener("keydown", sortKey, true);
  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return root.parentElement.closest("[tabindex]")?.focus();
    // A button or the record that has the focus keeps the keys that press or scroll it.
    const ownKeys = event.target === root ? [] : [" ", "Enter", "ArrowUp", "ArrowDown"];
    if (ownKeys.includes(event.key) || isShortcut(event)) return;
    const control = scene().controls.find(({ keys }) => keys.includes(event.key));
    if (!control && !SCROLLING.includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation(); // VS Code listens further up.
    if (control && !event.repeat) press(control.action);
  });

  const update = () => projector.add(scene());
  model.on("change:_scene", update);
  model.on("msg:custom", answered);
  // A new view opens on the end of the latest scene.
  const { frames } = scene();
  const end = { ...frames.at(-1), record: frames.flatMap((frame) => frame.record) };
  projector.add({ ...scene(), frames: [end], is_animated: false });
  return () => {
    model.off("change:_scene", update);
    model.off("msg:custom", answered);
    window.removeEventListener("keydown", sortKey, true);
  };
}

export default { render };
