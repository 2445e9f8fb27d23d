// The panel on the right, which holds the chosen unit or a form.

import { byId, changes, fill } from "../dom.js";
import { choose, emit, on, state, takesOrders } from "../state.js";
import { inspector } from "./inspector.js";
import { orderForm } from "./order.js";
import { unitForm } from "./placing.js";

const hasChanged = changes();
let refresh = () => {};

export function startSidePanel() {
  on(["choice", "moment"], update);
  byId("add-unit").onclick = () => {
    choose(null);
    state.form = "unit";
    emit("choice");
  };
}

function update() {
  if (state.form && !takesOrders()) return choose(state.chosen);
  const [panel, unit] = [byId("right"), state.units.get(state.chosen ?? "")];
  if (hasChanged(state.form, unit?.id)) {
    const view =
      state.form === "unit" ? unitForm() : unit && (state.form === "order" ? orderForm(unit) : inspector(unit));
    panel.hidden = !view;
    fill(panel, ...(view?.parts ?? []));
    panel.scrollTop = 0;
    refresh = view?.refresh ?? (() => {});
  }
  refresh();
}
