/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/base/registry.h"
#include "src/model/event.h"
#include "src/model/image.h"
#include "src/model/version.h"

struct edit;
struct record_options;
struct sampler;

enum defect_area {
	AREA_RECORDING,
	AREA_PT,
	AREA_CORESIGHT,
	AREA_KERNEL, /* its versions are those of the kernel that has recorded */
};

/*
 * A known defect of perf or of the kernel. Each has one file in src/defects/, with all that is
 * known of it. The text may use Markdown's backquotes, since docs/defects.md is made from it.
 */
struct defect {
	const char *name;
	enum defect_area area;
	bool in_recorder;    /* it goes by the perf that records, which in a guest may be another */
	const char *summary; /* one sentence, for a result */
	const char *trigger, *wrong;
	const char *right;  /* unless @wrong makes that plain */
	const char *reason; /* why that is right: a manual's section, or perf's documentation */
	const char *cause;  /* the function in perf */
	const char *fix;    /* what to change there, in words, if no release has it right */
	const char *fix_tried_on; /* the release on which that made its cases xpass */
	const char *commit;	  /* that fixed it */
	/*
	 * A version has it from @since, or always, until before @fixed, or for good. @backports
	 * lists the first release with the fix in each stable series, separated by spaces.
	 */
	const char *since, *fixed, *backports;
	const char *seen_in; /* the releases that were tried and have it */
	const char *example; /* a case that shows it; NULL if no rule predicts its output */

	/*
	 * A defect of decoding says what it does through the members below; see sampler.h. It
	 * applies to the recordings for which @applies is true, or to all of its area if it has
	 * only hooks.
	 */
	bool (*applies)(const struct sampler *sampler);
	/* perf then ends at once, as by "exit 234" or "signal 11", with a match for @message. */
	const char *ending, *message;
	bool loses_code; /* or it finds no code, and so shows at most where tracing begins */
	void (*edit_item)(struct edit *edit);	/* before the rules see it */
	void (*edit_branch)(struct edit *edit); /* before it gets symbols, and goes on the stacks */
	void (*edit_sample)(struct edit *edit); /* when it is complete */
	void (*edit_stream)(GArray *samples);	/* when all are */

	/* A kernel's defect breaks this rule of a selftest: always, or where @breaks_on says so. */
	const char *rule;
	bool (*breaks_on)(enum arch arch, unsigned int cpu);
	const char *unit_fault; /* a pattern for what a guest's units then log, in that selftest */

	/* Whether a recording with @options gets @sample_time for both of its header's times. */
	bool (*breaks_sample_times)(const struct record_options *options);
	uint64_t sample_time;
};

#define DEFINE_DEFECT(id, ...)                             \
	extern const struct defect id##_defect;            \
	const struct defect id##_defect = { __VA_ARGS__ }; \
	REGISTER(defects, id##_defect)

/* The defect that is defined as @id. */
#define DEFECT(id)                                      \
	({                                              \
		extern const struct defect id##_defect; \
		&id##_defect;                           \
	})

/* A set of defects is a GPtrArray. This one has them all, by name, and must not be changed. */
const GPtrArray *defects_all(void);

/* A new array of all their names. */
GPtrArray *defects_names(void);

/* NULL if there is none. */
const struct defect *defect_named(const char *name);

/* The releases that have it and those that have not, in sentences. */
char *defect_versions(const struct defect *defect);

/* Its text in pairs: a label, such as "When", and what is known of that. */
GStrv defect_rows(const struct defect *defect);

/* All its text, in lines for a terminal or a README. */
char *defect_describe(const struct defect *defect);

/* The release that fixes @defect for a perf of @version; all zero if none does. */
struct version defect_fix(const struct defect *defect, struct version version);

/* Whether a perf of @version may have it, and a new set of all that it may have. */
bool defect_is_in(const struct defect *defect, struct version version);
GPtrArray *defects_of(struct version version);

/* A NULL set is empty. */
bool defects_have(const GPtrArray *set, const struct defect *defect);
void defects_add(GPtrArray *set, const struct defect *defect);

/* Their names in alphabetical order, with @separator between them. */
char *defects_join(const GPtrArray *set, const char *separator);

/* The defects that the rules are to imitate, so that they give exactly perf's wrong output. */
struct quirks {
	const GPtrArray *on;
	GPtrArray *asked; /* gains each that a rule asks about; may be NULL */
};

/* A rule calls this at the point where @defect would make a difference. */
bool quirk_on(struct quirks *quirks, const struct defect *defect);
