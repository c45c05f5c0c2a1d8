// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/forecast.h"

#include "src/base/error.h"
#include "src/model/compare.h"

static gboolean same_quirks(const void *a, const void *b)
{
	return *(const quirk_set *)a == *(const quirk_set *)b;
}

static const GArray *make_stream(struct forecast *forecast, struct quirks *quirks, GError **error)
{
	GArray *events = events_new();

	g_hash_table_insert(forecast->streams, g_memdup2(&quirks->on, sizeof(quirks->on)), events);
	return forecast->check->expect(forecast->trial, quirks, events, error) ? events : NULL;
}

bool forecast_init(struct forecast *forecast, const struct check *check, const struct trial *trial,
		   quirk_set known, GError **error)
{
	struct quirks quirks = { 0 };

	*forecast = (struct forecast){ check, trial, 0,
				       g_hash_table_new_full(g_int64_hash, same_quirks, g_free,
							     (GDestroyNotify)g_array_unref) };
	/* One quirk may bring another into play. */
	do {
		quirks.on = forecast->bearing = quirks.asked & known;
		if (!make_stream(forecast, &quirks, error))
			return false;
	} while (quirks.asked & known & ~quirks.on);
	return forecast_stream(forecast, 0)->len ||
	       set_error(error, "%s: the case expects nothing, so it proves nothing",
			 trial->c->place);
}

void forecast_clear(struct forecast *forecast)
{
	g_hash_table_unref(forecast->streams);
}

/* Whether the rules can be applied does not depend on quirks, so this cannot fail. */
const GArray *forecast_stream(struct forecast *forecast, quirk_set quirks)
{
	return g_hash_table_lookup(forecast->streams, &quirks) ?:
		       make_stream(forecast, &(struct quirks){ .on = quirks }, NULL);
}

/* How many events agree; more than any stream has if all do. */
static guint reach(struct forecast *forecast, quirk_set quirks, const GArray *events)
{
	const GArray *stream = forecast_stream(forecast, quirks);

	return streams_agree(stream, events) ? G_MAXUINT : streams_first_difference(stream, events);
}

bool forecast_match(struct forecast *forecast, const GArray *events, quirk_set *quirks)
{
	guint best = reach(forecast, 0, events);

	*quirks = 0;
	/* All subsets, from the whole set down, since a stock perf has them all. */
	for (quirk_set subset = forecast->bearing; subset && best != G_MAXUINT;
	     subset = (subset - 1) & forecast->bearing) {
		guint reached = reach(forecast, subset, events);

		if (reached > best) {
			best = reached;
			*quirks = subset;
		}
	}
	for (enum quirk quirk = 0; quirk < QUIRK_COUNT; quirk++)
		if (*quirks & QUIRK_BIT(quirk) &&
		    reach(forecast, *quirks & ~QUIRK_BIT(quirk), events) == best)
			*quirks &= ~QUIRK_BIT(quirk);
	return best == G_MAXUINT;
}
