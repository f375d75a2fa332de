// Shows the frames that the kernel draws, and tells it which control was pressed. It knows no rules.
//
// A frame marks what moves: [data-travel] is a reel, [data-to] a wheel and .lever a lever.
// While they move, .before shows in place of .after, so that the outcome is not given away.

/** How long a frame stays once it has stopped, if another follows. In milliseconds, like all here. */
const PAUSE = 900;

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

/** Starts all that moves in a picture, and gives the animations. */
function setMoving(stage, isFirst) {
  const each = (selector, animate) => [...stage.querySelectorAll(selector)].map(animate);
  const move = (part, transforms, duration, easing) =>
    part.animate({ transform: transforms }, { duration, easing });
  return [
    ...each("[data-travel]", (reel, place, reels) => {
      const duration = (isFirst ? 700 : 400) + (500 * place) / reels.length;
      const path = [`translateY(${-reel.dataset.travel}px)`, "translateY(0)"];
      return move(reel, path, duration, "cubic-bezier(0.3, 0.1, 0.4, 1.07)");
    }),
    ...each("[data-to]", (wheel) => {
      const path = [`rotate(${wheel.dataset.from - 1080}deg)`, `rotate(${wheel.dataset.to}deg)`];
      return move(wheel, path, 1400, "cubic-bezier(0.15, 0.6, 0.25, 1)");
    }),
    ...each(".lever", (lever) =>
      move(lever, ["scaleY(1)", "scaleY(-0.7)", "scaleY(1)"], isFirst ? 500 : 0, "ease-in-out"),
    ),
  ];
}

function render({ model, el }) {
  const root = add(el, "div", "oddsmith-widget mathjax_ignore tex2jax_ignore");
  root.tabIndex = 0;
  root.dataset.lmSuppressShortcuts = "true"; // Or JupyterLab takes the keys for itself.
  const stage = add(root, "div", "oddsmith-stage");
  const status = add(root, "div", "oddsmith-status");
  status.setAttribute("role", "status");
  const bar = add(root, "div", "oddsmith-controls");
  const scene = () => model.get("_scene");
  const buttons = scene().controls.map(({ action, label }) => {
    const button = Object.assign(add(bar, "button", ""), { type: "button", textContent: label });
    button.dataset.action = action;
    return button;
  });
  add(bar, "span", "oddsmith-hint idle").textContent = "Click to play with the keyboard.";
  add(bar, "span", "oddsmith-hint active").textContent = scene().hint;

  root.addEventListener("click", (event) => {
    root.focus({ preventScroll: true });
    const action = event.target.closest("[data-action]")?.dataset.action;
    if (action) model.send(action);
  });
  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return root.parentElement.closest("[tabindex]")?.focus();
    const control = scene().controls.find(({ keys }) => keys.includes(event.key));
    const pressesButton = event.target !== root && [" ", "Enter"].includes(event.key);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!control || pressesButton || isShortcut) return;
    event.preventDefault();
    event.stopPropagation(); // VS Code listens further up.
    if (!event.repeat) model.send(control.action);
  });

  let showing = 0; // A newer scene cuts the one before it short.
  async function show(mayMove) {
    const own = ++showing;
    const { frames, controls, moving } = scene();
    const moves = mayMove && moving;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (const [place, frame] of (moves ? frames : frames.slice(-1)).entries()) {
      if (place > 0) await new Promise((resume) => setTimeout(resume, PAUSE));
      if (own !== showing) return;
      stage.innerHTML = frame.svg;
      root.style.width = `${stage.firstElementChild.getAttribute("width")}px`;
      if (moves && !isCalm) {
        root.classList.add("moving");
        await Promise.allSettled(setMoving(stage, place === 0).map(({ finished }) => finished));
        if (own !== showing) return;
      }
      root.classList.remove("moving");
      status.textContent = frame.status;
    }
    controls.forEach(({ enabled }, place) => buttons[place].setAttribute("aria-disabled", !enabled));
  }
  const update = () => show(true);
  model.on("change:_scene", update);
  show(false);
  return () => model.off("change:_scene", update);
}

export default { render };
