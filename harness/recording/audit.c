// SPDX-License-Identifier: GPL-2.0-only
#include "harness/recording/audit.h"

#include "src/model/compare.h"

/* A long run's flow takes many megabytes, so only this many events of it are held at a time. */
#define WINDOW 64

struct follower {
	const struct run *run;
	unsigned int buffer;
	guint steps; /* that are in @truth, or were */
	GArray *truth;
	guint agreed; /* of the events in @truth */
	bool astray;
};

/* A step may take back the event before it, so the last one is held until there is no more. */
static const struct event *next_due(struct follower *follower)
{
	const GArray *steps = follower->run->steps;

	if (follower->agreed == WINDOW) {
		g_array_remove_range(follower->truth, 0, WINDOW);
		follower->agreed = 0;
	}
	while (follower->truth->len < follower->agreed + 2 && follower->steps < steps->len) {
		const struct step *step = &g_array_index(steps, struct step, follower->steps++);

		if (step->buffer == follower->buffer)
			step_flow(step, follower->truth);
	}
	return follower->agreed < follower->truth->len ?
		       &g_array_index(follower->truth, struct event, follower->agreed++) :
		       NULL;
}

static void follow(void *data, const struct event *event)
{
	struct follower *follower = data;

	follower->astray = follower->astray || !events_agree(next_due(follower), event);
}

static GStrv explain(const struct trace_decoder *decoder, const struct aux *aux,
		     const struct recording *recording, unsigned int buffer, const GArray *due)
{
	g_autoptr(GArray) truth = events_new(), flow = events_new(), ratios = events_new();

	run_flow(&recording->run, buffer, truth);
	g_array_append_vals(truth, due->data, due->len);
	decoder->decode(aux, buffer, recording->space, events_sink(flow), ratios);
	g_array_append_vals(flow, ratios->data, ratios->len);
	return streams_explain(truth, flow);
}

static GStrv audit_buffer(const struct trace_decoder *decoder, const struct aux *aux,
			  const struct recording *recording, unsigned int buffer)
{
	g_autoptr(GArray) truth = events_new(), due = events_new(), ratios = events_new();
	struct follower follower = { &recording->run, buffer, .truth = truth };

	if (recording->pt)
		pt_ratio_changes(recording->pt, buffer, due);
	decoder->decode(aux, buffer, recording->space, (struct event_sink){ follow, &follower },
			ratios);
	return follower.astray || next_due(&follower) || !streams_agree(due, ratios) ?
		       explain(decoder, aux, recording, buffer, due) :
		       NULL;
}

bool audit_run(const struct trace_decoder *decoder, const char *path, struct recording *recording,
	       GError **error)
{
	g_autoptr(Aux) aux = aux_read(path, error);
	struct audit *audit = &recording->audit;

	audit->witness = decoder->name;
	for (unsigned int i = 0;
	     aux && i < layout_buffers(&recording->run.layout) && !audit->difference; i++)
		audit->difference = audit_buffer(decoder, aux, recording, i);
	return aux;
}
