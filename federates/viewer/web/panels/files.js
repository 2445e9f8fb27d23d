// Scenario and order files that are dropped on the page, or picked.

import { post } from "../api.js";
import { byId } from "../dom.js";
import { fit } from "../map/view.js";
import { emit, isSetup, on, state, takesOrders } from "../state.js";
import { notify } from "./notices.js";

/** How much of a file tells whether it is a scenario. */
const HEAD_BYTES = 20_000;
const TERRAIN = /\.(tiff?|hgt|dt\d|asc|geojson|grid)$/i;
let isFitDue = false;

export function startFiles() {
  const picker = byId("files", HTMLInputElement);
  byId("open-files").onclick = () => picker.click();
  picker.onchange = async () => {
    await load([...(picker.files ?? [])]);
    picker.value = "";
  };
  document.ondragover = document.ondragleave = (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover" && mayLoad());
  };
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    load([...(event.dataTransfer?.files ?? [])]);
  };
  on(["board"], () => {
    if (isFitDue) fit();
    isFitDue = false;
  });
}

const mayLoad = () => Boolean(state.status?.instructor) && takesOrders();

/**
 * The scenarios go first, since an order needs one.
 * @param {File[]} files
 */
async function load(files) {
  if (files.length && !mayLoad()) {
    return notify({
      is_done: false,
      message: "only the instructor of a live exercise can load files",
      errors: [],
      warnings: [],
    });
  }
  const heads = await Promise.all(
    files.map((file) =>
      file
        .slice(0, HEAD_BYTES)
        .text()
        .catch(() => ""),
    ),
  );
  const scenarios = files.filter((_, index) =>
    /MilitaryScenario|InitializationBody/.test(heads[index].replaceAll("\0", "")),
  );
  for (const file of new Set([...scenarios, ...files])) {
    isFitDue ||= scenarios.includes(file);
    const answer = await post("document", file, { name: file.name });
    if (answer.is_done && isSetup()) answer.message = "press Start when all is ready";
    if (!answer.is_done && TERRAIN.test(file.name)) answer.message = "give terrain to “sandtable serve” when it starts";
    notify(answer, { subject: file.name });
    emit("wanted");
  }
}
