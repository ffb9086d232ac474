// A lab's picture, readout and caption. One message from the kernel carries each frame.

const positionKey = control => (control.has("index") ? "index" : "value")
// The page reaches a slider's stop by its own arithmetic, so the last digit may differ.
const near = (a, b) => Math.abs(a - b) <= 1e-9 * Math.abs(b) || Math.abs(a - b) < 1e-12

// Frames that were sent ahead hold only until something changes.
function showFramesAhead(model, controls, show, signal) {
  let ahead = []
  const listen = (source, event, action) => {
    source.on(event, action)
    signal.addEventListener("abort", () => source.off(event, action))
  }
  listen(model, "msg:custom", (frame, [picture]) => ahead.push({ ...frame, picture }))
  listen(model, "change:picture", () => { ahead = [] })
  for (const control of controls) {
    listen(control, `change:${positionKey(control)}`, (_, position) => {
      const frame = ahead.find(f => f.control == control.model_id && near(f.position, position))
      ahead = []
      if (frame) show(frame.picture, frame.readout)
    })
  }
}

// ipywidgets holds a move back until the one before it is answered. The last should not wait.
function sendOnRelease(controls, signal) {
  const positions = () => controls.map(control => control.get(positionKey(control)))
  let before = null
  const press = ({ target }) => { before = target.closest?.(".noUi-target") && positions() }
  const release = () => positions().forEach((position, i) => {
    if (!before || typeof position != "number" || position == before[i]) return
    const state = { [positionKey(controls[i])]: position }
    controls[i].comm?.send({ method: "update", state, buffer_paths: [] })
  })
  const actions = { mousedown: press, touchstart: press, mouseup: release, touchend: release }
  for (const [type, action] of Object.entries(actions)) {
    addEventListener(type, action, { capture: true, passive: true, signal })
  }
}

async function render({ model, el }) {
  el.classList.add("bayes-screen")
  el.innerHTML = `<img><div class="bayes-readout"></div>
    <p class="bayes-caption tex2jax_ignore"><span class="bayes-save">Save as</span><em></em></p>`
  const [image, readout] = el.children, [width, height] = model.get("size")
  // With its size stated, the picture holds its place while a frame loads.
  Object.assign(image, { width, height, alt: model.get("caption") })
  el.querySelector("em").textContent = model.get("caption")
  for (const format of model.get("formats")) {
    const button = el.querySelector(".bayes-save").appendChild(document.createElement("button"))
    button.textContent = format.toUpperCase()
    button.onclick = () => model.send({ save: format })
  }
  let shown = {}
  const show = (picture, html) => {
    if (picture != shown.picture) {
      URL.revokeObjectURL(image.src)
      image.hidden = !picture.byteLength
      if (!image.hidden) image.src = URL.createObjectURL(new Blob([picture]))
    }
    if (html != shown.html) readout.innerHTML = html
    shown = { picture, html }
  }
  const showLatest = () => show(model.get("picture"), model.get("readout"))
  model.on("change:picture change:readout", showLatest)
  showLatest()

  const ended = new AbortController()
  const controls = await Promise.all(model.get("controls").map(id => model.widget_manager.get_model(id)))
  showFramesAhead(model, controls, show, ended.signal)
  sendOnRelease(controls, ended.signal)
  return () => { ended.abort(); URL.revokeObjectURL(image.src) }
}

export default { render }
