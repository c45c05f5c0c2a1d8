// SPDX-License-Identifier: GPL-2.0-only
#include "reports/scene.h"

struct scene *scene_new(void)
{
	struct scene *scene = g_new(struct scene, 1);

	*scene = (struct scene){ g_ptr_array_new_with_free_func(g_free),
				 g_ptr_array_new_with_free_func(g_free), 0,
				 g_array_new(FALSE, FALSE, sizeof(struct moment)) };
	return scene;
}

void scene_free(struct scene *scene)
{
	g_ptr_array_unref(scene->expected);
	g_ptr_array_unref(scene->actual);
	g_array_unref(scene->moments);
	g_free(scene);
}

const char *moment_name(enum moment_kind kind)
{
	static const char *const names[] = { [MOMENT_RATIO] = "ratio",
					     [MOMENT_CBR] = "cbr",
					     [MOMENT_IN] = "in",
					     [MOMENT_OUT] = "out",
					     [MOMENT_DIFFERENCE] = "difference" };

	return names[kind];
}
