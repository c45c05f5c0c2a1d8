// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

#include "src/base/each.h"
#include "src/base/text.h"

static void *list_defects(void *unused)
{
	return REGISTERED(defects);
}

const GPtrArray *defects_all(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, list_defects, NULL);
}

GPtrArray *defects_names(void)
{
	GPtrArray *names = g_ptr_array_new();

	ptr_array_for_each(const struct defect, defect, defects_all())
		g_ptr_array_add(names, (void *)defect->name);
	return names;
}

const struct defect *defect_named(const char *name)
{
	ptr_array_for_each(const struct defect, defect, defects_all())
		if (g_str_equal(defect->name, name))
			return defect;
	return NULL;
}

static void put(GString *text, const char *before, const char *value, const char *after)
{
	if (value)
		g_string_append_printf(text, "%s%s%s", before, value, after);
}

char *defect_versions(const struct defect *defect)
{
	GString *text = g_string_new(NULL);

	put(text, "From ", defect->since, ". ");
	put(text, "Seen in ", defect->seen_in, ".");
	put(text, " Fixed in ", defect->fixed, "");
	put(text, " by ", defect->commit, "");
	put(text, " (stable: ", defect->backports, ")");
	return g_string_free(g_string_append(text, defect->fixed ? "." : ""), FALSE);
}

GStrv defect_rows(const struct defect *defect)
{
	g_autoptr(GStrvBuilder) known = g_strv_builder_new();
	g_autofree char *versions = defect_versions(defect),
			*fix = g_strconcat(defect->fix,
					   defect->fix_tried_on ?
						   " Such a fix was confirmed on perf " :
						   " No such fix has been confirmed",
					   defect->fix_tried_on ?: "", ".", NULL);
	const char *const rows[][2] = {
		{ "When", defect->trigger }, { "Wrong", defect->wrong }, { "Right", defect->right },
		{ "Why", defect->reason },   { "Cause", defect->cause }, { "Fix", fix },
		{ "Versions", versions },
	};

	table_for_each(row, rows)
		if ((*row)[1])
			g_strv_builder_add_many(known, (*row)[0], (*row)[1], NULL);
	return g_strv_builder_end(known);
}

#define LABEL_COLUMNS 12

char *defect_describe(const struct defect *defect)
{
	g_autofree char *title = g_strconcat(defect->name, ": ", defect->summary, NULL),
			*heading = text_wrap(title, 0);
	GString *text = g_string_append_c(g_string_new(heading), '\n');
	g_auto(GStrv) rows = defect_rows(defect);

	for (char **row = rows; *row; row += 2) {
		g_autofree char *lines = text_wrap(row[1], LABEL_COLUMNS);

		g_string_append_printf(text, "  %-*s%s", LABEL_COLUMNS - 2, row[0], lines);
	}
	return g_string_free(text, FALSE);
}

/* All zero for NULL. */
static struct version version_named(const char *text)
{
	struct version version = { 0 };

	if (text)
		version_parse(text, &version);
	return version;
}

struct version defect_fix(const struct defect *defect, struct version version)
{
	g_auto(GStrv) backports = g_strsplit(defect->backports ?: "", " ", -1);

	list_for_each(name, backports) {
		struct version backport = version_named(*name);

		if (version.major == backport.major && version.minor == backport.minor)
			return backport;
	}
	return version_named(defect->fixed);
}

GPtrArray *defects_of(struct version version)
{
	GPtrArray *set = g_ptr_array_new();

	ptr_array_for_each(const struct defect, defect, defects_all())
		if (defect_is_in(defect, version))
			defects_add(set, defect);
	return set;
}

bool defect_is_in(const struct defect *defect, struct version version)
{
	struct version fix = defect_fix(defect, version);

	return !version_before(version_latest(version), version_named(defect->since)) &&
	       !(fix.major && version_owes(version, fix));
}

bool defects_have(const GPtrArray *set, const struct defect *defect)
{
	for (guint i = 0; set && i < set->len; i++)
		if (set->pdata[i] == defect)
			return true;
	return false;
}

void defects_add(GPtrArray *set, const struct defect *defect)
{
	if (!defects_have(set, defect))
		g_ptr_array_add(set, (void *)defect);
}

static int by_name(const void *a, const void *b)
{
	return g_strcmp0((*(const struct defect *const *)a)->name,
			 (*(const struct defect *const *)b)->name);
}

char *defects_join(const GPtrArray *set, const char *separator)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)set, NULL, NULL);
	GString *names = g_string_new(NULL);

	g_ptr_array_sort(sorted, by_name);
	ptr_array_for_each(const struct defect, defect, sorted)
		g_string_append_printf(names, "%s%s", names->len ? separator : "", defect->name);
	return g_string_free(names, FALSE);
}

bool quirk_on(struct quirks *quirks, const struct defect *defect)
{
	if (quirks->asked)
		defects_add(quirks->asked, defect);
	return defects_have(quirks->on, defect);
}
