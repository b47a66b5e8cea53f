// Which predicted fields the server corrected, how often and by how much.
import type { CaseDetails, FieldCorrections } from "../data";
import { card, h, section } from "../kit/dom";
import { type Column, numberColumn, table, textColumn, withBar } from "../kit/table";

export function corrections({ corrections: fields }: CaseDetails): HTMLElement | undefined {
  const [commonest] = fields;
  if (!commonest) return undefined;
  const columns: Column<FieldCorrections>[] = [
    textColumn("type", (one) => one.type),
    textColumn("field", (one) => one.field, "corrected field"),
    numberColumn("count", (one) => String(one.count)),
    {
      ...numberColumn<FieldCorrections>("per minute", (one) => one.per_min),
      cell: (one) => withBar(one.per_min, one.count / commonest.count, "long"),
    },
    numberColumn("mean size", (one) => one.mean_size, "correction size"),
    numberColumn("largest", (one) => one.largest_size, "correction size"),
    { title: "unit", cell: (one) => h("span", { class: "quiet" }, one.unit) },
  ];
  return section(
    "Corrections",
    "Corrections by field",
    "What clients predicted wrongly. Some is only what the server did and they could not know, such as damage.",
    card(table("Corrections", columns, fields, 12)),
  );
}
