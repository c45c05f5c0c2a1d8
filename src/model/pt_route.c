// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt_route.h"

#include "src/base/each.h"

GArray *pt_stretches(const struct pt_buffer *buffer, bool windowed)
{
	GArray *stretches = g_array_new(FALSE, FALSE, sizeof(struct pt_stretch));
	const struct pt_note *first = (const void *)buffer->notes->data;
	struct pt_stretch *last = NULL;

	array_for_each(const struct pt_note, cut, buffer->notes) {
		if (cut->type != NOTE_CUT)
			continue;
		while (windowed && first < cut &&
		       (first->type != NOTE_PSB || first->position < cut->value))
			first++;
		if (last && first < last->end) {
			last->end = cut + 1;
		} else if (first < cut) {
			g_array_append_vals(stretches, &(struct pt_stretch){ first, cut + 1 }, 1);
			last = &g_array_index(stretches, struct pt_stretch, stretches->len - 1);
		}
	}
	return stretches;
}

const struct pt_note *pt_last_psb_before(const struct pt_note *from, const struct pt_note *end,
					 uint64_t time)
{
	const struct pt_note *found = NULL, *psb = NULL;

	for (const struct pt_note *note = from; note < end; note++) {
		if (note->type == NOTE_PSB || note->type == NOTE_PSBEND)
			psb = note->type == NOTE_PSB ? note : NULL;
		if (note->type == NOTE_TSC && psb && tsc_to_ns(note->value) < time)
			found = psb;
	}
	return found;
}

bool pt_in_one_record(const struct pt_note *earlier, const struct pt_note *later)
{
	while (earlier < later && earlier->type != NOTE_CUT)
		earlier++;
	return earlier == later;
}
