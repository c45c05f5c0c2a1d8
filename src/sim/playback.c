// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/tracee.h"

struct playback {
	struct tracee tracee;
	const GArray *addresses;
	guint taken;
};

static bool advance(struct tracee *tracee, uint64_t *ip, GError **error)
{
	struct playback *playback = (struct playback *)tracee;

	*ip = playback->taken < playback->addresses->len ?
		      g_array_index(playback->addresses, uint64_t, playback->taken++) :
		      0;
	return true;
}

static void playback_free(struct tracee *tracee)
{
	g_free(tracee);
}

struct tracee *playback_tracee_new(const GArray *addresses)
{
	struct playback *playback = g_new(struct playback, 1);

	*playback = (struct playback){ { advance, playback_free }, addresses };
	return &playback->tracee;
}

GArray *tracee_drain(struct tracee *tracee, guint limit, GError **error)
{
	g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	bool ok = tracee;
	uint64_t ip;

	while (ok && addresses->len < limit && (ok = tracee->advance(tracee, &ip, error)) && ip)
		g_array_append_val(addresses, ip);
	g_clear_pointer(&tracee, tracee_free);
	return ok ? g_steal_pointer(&addresses) : NULL;
}
