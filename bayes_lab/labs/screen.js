// A lab's picture, readout and caption. One message from the kernel carries each frame.

const positionKey = control => (control.has("index") ? "index" : "value")
// The page reaches a slider's stop by its own arithmetic, so the last digit may differ.
const near = (a, b) => Math.abs(a - b) <= 1e-9 * Math.abs(b) || Math.abs(a - b) < 1e-12

// Unlike a blob's address, this loads with no trip to the browser's other processes.
function dataUrl({ buffer, byteOffset, byteLength }) {
  if (!byteLength) return ""
  const bytes = new Uint8Array(buffer, byteOffset, byteLength), chunk = 8192
  let text = ""
  for (let i = 0; i < byteLength; i += chunk) {
    text += String.fromCharCode.apply(null, bytes.subarray(i, i + chunk))
  }
  return `data:image/${text.startsWith("PNG", 1) ? "png" : "jpeg"};base64,${btoa(text)}`
}

// Frames that were sent ahead hold only until something changes.
function showFramesAhead(model, controls, show, signal) {
  let ahead = []
  const listen = (source, event, action) => {
    source.on(event, action)
    signal.addEventListener("abort", () => source.off(event, action))
  }
  listen(model, "msg:custom", (frame, [picture]) => {
    // While one element holds a picture, any other can show it without waiting for it to load.
    const url = dataUrl(picture), loaded = Object.assign(new Image(), { src: url })
    ahead.push({ ...frame, url, loaded })
  })
  listen(model, "change:picture", () => { ahead = [] })
  for (const control of controls) {
    listen(control, `change:${positionKey(control)}`, (_, position) => {
      const frame = ahead.find(f => f.control == control.model_id && near(f.position, position))
      ahead = []
      if (frame) show(frame.url, frame.readout)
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
  const show = (url, html) => {
    image.hidden = !url
    if (url && url != shown.url) image.src = url
    if (html != shown.html) readout.innerHTML = html
    shown = { url, html }
  }
  const showLatest = () => show(dataUrl(model.get("picture")), model.get("readout"))
  model.on("change", showLatest)
  showLatest()

  const ended = new AbortController()
  const controls = await Promise.all(model.get("controls").map(id => model.widget_manager.get_model(id)))
  showFramesAhead(model, controls, show, ended.signal)
  sendOnRelease(controls, ended.signal)
  return () => ended.abort()
}

export default { render }
