// The first page: the verdict, and then every case side by side.
import { rounds } from "../case/rounds";
import { type Case, needsAttention, report } from "../data";
import { card, choice, controls, fill, h, section } from "../kit/dom";
import { bandwidth } from "./bandwidth";
import { bothSidesChart } from "./both_sides";
import { caseTable } from "./case_table";
import { causeGrid } from "./cause_grid";
import { changes } from "./changes";
import { curves, sweepCurves } from "./curves";
import { matcher } from "./filter";
import { heatMap } from "./heat_map";
import { topicTable } from "./topic_table";
import { verdict } from "./verdict";

const comparisons = [changes, topicTable, curves, sweepCurves, heatMap, bothSidesChart, causeGrid, bandwidth];
const subsets: Record<string, (one: Case) => boolean> = {
  "all cases": () => true,
  "those that did not pass": needsAttention,
  "those that passed": (one) => !needsAttention(one),
};

/** `onDrawn` is called whenever the set of sections is complete. Until then the page is `aria-busy`. */
export function overview(onDrawn: () => void): HTMLElement {
  const [listing, count] = [h("div"), h("span", { class: "quiet", role: "status" })];
  const slots = comparisons.map(() => h("div"));
  let subset = "all cases";
  let timer = 0;

  const draw = (restMs: number) => {
    const matches = matcher(search.value);
    const cases = report.cases.filter((one) => matches(one) && subsets[subset]?.(one));
    fill(
      count,
      cases.length < report.cases.length && `${cases.length} of ${report.cases.length}, here and in every chart below`,
    );
    fill(listing, cases.length > 0 ? caseTable(cases) : card(h("p", { class: "empty" }, "No case matches.")));

    // A section at a time, so that the verdict shows at once and typing is never held up.
    const drawFrom = (index: number) => {
      const [make, slot] = [comparisons[index], slots[index]];
      if (make && slot) {
        fill(slot, make(cases));
        timer = setTimeout(drawFrom, 0, index + 1);
      } else {
        page.ariaBusy = null;
        onDrawn();
      }
    };
    page.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(drawFrom, restMs, 0);
  };

  const search = h("input", {
    type: "search",
    placeholder: "Filter by id, policy, link or main cause",
    "aria-label": "Filter cases",
    oninput: () => draw(150),
  });
  const picker =
    report.cases.some(needsAttention) && choice("Show", Object.keys(subsets), (chosen) => ((subset = chosen), draw(0)));
  const lead = "Open a case for its worst rounds, timeline and clients.";
  const page = h(
    "main",
    {},
    verdict(true),
    section("Cases", "Cases", lead, controls(search, picker, count), listing),
    slots,
    rounds(report.rounds),
  );
  draw(0);
  return page;
}
