// A table of metrics. A row names a match, and a column names a metric and may vary the match.
import { tableText } from "./markdown.mjs";
import { resultOf } from "./programs.mjs";

export function numberText(value, decimals) {
  return value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** Rounding must not turn a flawed result into a perfect one. */
function metricText(name, value, decimals) {
  const perfect = name === "score" ? 100 : /agreement|inputs_applied/.test(name) ? 1 : -Infinity;
  return numberText(value < perfect ? Math.min(value, perfect - 10 ** -decimals) : value, decimals);
}

/**
 * A column that shows one metric. With `interval` it adds the 95% interval, with `group` it is that group's figure, and
 * `sets` are added to those of the row's match. A metric that the match gave no data for is a dash.
 */
export function metric(name, decimals, { heading = `\`${name}\``, interval = false, group, sets = [] } = {}) {
  const text = (result) => {
    const { metrics, intervals } = group ? result.groups.find((each) => each.name === group) : result;
    const value = metrics[name];
    if (value === undefined) return "–";
    if (!interval || !intervals[name]) return metricText(name, value, decimals);
    const margin = Math.max(value - intervals[name].low, intervals[name].high - value);
    return `${metricText(name, value, decimals)} ± ${margin.toFixed(decimals)}`;
  };
  return { heading, sets, text };
}

/** `scenario` is a file in scenarios/, and `sets` must narrow its sweep to one case. */
export function row(label, scenario, seeds, ...sets) {
  return { label, scenario, seeds, sets };
}

export function matchTable(labelHeading, columns, rows) {
  const matchOf = ({ scenario, sets }, column, seeds) => ({ scenario, sets: [...sets, ...column.sets], seeds });
  return {
    matches: rows.flatMap((each) => columns.map((column) => matchOf(each, column, each.seeds))),
    measure(trialSeeds) {
      const cells = (each) => {
        const seeds = trialSeeds ?? each.seeds;
        return [each.label, seeds, ...columns.map((column) => column.text(resultOf(matchOf(each, column, seeds))))];
      };
      const headings = [labelHeading, "Seeds", ...columns.map((column) => column.heading)];
      return tableText(headings, rows.map(cells));
    },
  };
}
