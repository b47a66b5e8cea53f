// The entry point of report.html: whichever page the address names, under the bar at the top.
import { addressed } from "./address";
import { casePage } from "./case/case_page";
import { showAddressedReplay } from "./case/replay_dialog";
import { type Case, report } from "./data";
import { fill, h } from "./kit/dom";
import { showExplanations } from "./kit/tip";
import { overview } from "./overview/overview";
import { listSections, topBar } from "./top_bar";
import "./style.css";

const stage = h("div", { class: "stage" });
const reportTitle = document.title;

// The overview is kept while a case is open, so that coming back finds its filter, order and place.
let firstPage: HTMLElement | undefined;
let left: { scrollY: number; focus: Element | null } | undefined;
let openCase: Case | undefined;

function showCase(one: Case): void {
  fill(stage, casePage(one));
  scrollTo(0, 0);
  if (left) stage.querySelector("h1")?.focus({ preventScroll: true });
}

function showOverview(unknownId: string | null): void {
  const notice =
    unknownId && h("p", { class: "trouble", role: "alert" }, `This report has no case called ${unknownId}.`);
  fill(stage, notice, (firstPage ??= overview(() => listSections(stage))));
  scrollTo(0, notice ? 0 : (left?.scrollY ?? 0));
  if (left?.focus instanceof HTMLElement) left.focus.focus({ preventScroll: true });
}

function route(): void {
  const { id } = addressed();
  const isAlone = report.cases.length === 1;
  const one = report.cases.find((other) => other.label === id || (isAlone && !id));
  if (firstPage?.isConnected) left = { scrollY, focus: document.activeElement };
  if (!one) showOverview(id);
  else if (one !== openCase) showCase(one);
  openCase = one;
  document.title = one && !isAlone ? `${one.label}: Fairshot report` : reportTitle;
  listSections(stage);
  if (one) showAddressedReplay(one);
}

const root = h("div", { class: "report" }, topBar(), stage, h("footer", {}, report.build));
document.body.append(root);
showExplanations(root);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
