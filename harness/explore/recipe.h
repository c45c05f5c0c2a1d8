/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/case.h"

/* One case as the keys and values of its entry in a case file, so that it can be made up or cut
 * down. */
struct recipe {
	unsigned int seed;
	const char *source, *check;
	GTree *settings; /* text by key */
};

#define RECIPE_TOPIC "explore"

/* The seeds from 1 to this are part of the default suite. */
#define RECIPE_FIXED_SEEDS 16

/* Makes up a valid one. The same @seed gives the same recipe, and always for the same source. */
struct recipe *recipe_draw(unsigned int seed);
void recipe_free(struct recipe *recipe);

/* Its entry, ready for a case file, where it is called NAME-SEED. */
char *recipe_text(const struct recipe *recipe, const char *name);

/* Its case, which is named explore.SOURCE.seed-N; NULL unless that is valid and fair. */
struct test_case *recipe_case(const struct recipe *recipe);

/* Whether the rules give the one right answer for a valid case, however its timing falls. */
bool recipe_is_fair(const struct test_case *c);

/* Cuts @recipe down for as long as @still_shows says that the result still does. */
void recipe_shrink(struct recipe *recipe,
		   bool (*still_shows)(const struct recipe *recipe, void *data), void *data);

typedef struct recipe Recipe;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)
