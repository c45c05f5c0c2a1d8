/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/recording/recording.h"
#include "reports/scene.h"

/* The scene of a failure in @recording, where the stream @got should have been @want. */
struct scene *sketch_scene(const struct recording *recording, const GArray *want,
			   const GArray *got);
