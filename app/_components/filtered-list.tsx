import type { ReactNode } from "react";
import type { z } from "zod";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { Operation } from "@/lib/operation.ts";
import { act, load } from "../_server/call.ts";

interface FilteredListProps<Input extends z.ZodObject, Output extends z.ZodType> {
  list: Operation<Input, Output>;
  input: Parameters<typeof act<Input, Output>>[1];
  unfilteredHref: string;
  children(page: z.output<Output>): ReactNode;
}

/** People type filters, so one that is refused is explained beside its control rather than with a not-found page. */
export async function FilteredList<Input extends z.ZodObject, Output extends z.ZodType>(
  props: FilteredListProps<Input, Output>,
) {
  const { list, input, unfilteredHref, children } = props;
  const result = await act(list, input);
  if (result.ok) return children(result.data);
  if (result.status !== 422) return children(await load(list, input));
  return (
    <Notice
      tone="bad"
      title="This filter is not valid."
      action={
        <ButtonLink size="sm" href={unfilteredHref}>
          Clear filters
        </ButtonLink>
      }
    >
      {result.message}
    </Notice>
  );
}
