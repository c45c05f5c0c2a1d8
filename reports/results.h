/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/failure_view.h"

/* What a run found. All report formats are made from this. */

/* In the order in which one check's verdict outweighs another's in the same case. */
enum verdict {
	VERDICT_SKIP,
	VERDICT_PASS,
	VERDICT_XPASS,
	VERDICT_XFAIL,
	VERDICT_ERROR,
	VERDICT_FAIL,
	VERDICT_COUNT
};

/* How a case failed, from the mildest to the gravest. */
enum failure {
	FAILURE_NONE,
	FAILURE_CHANGED,  /* only a pinned rule differs */
	FAILURE_WRONG,	  /* perf ran to its end, and its output or its recording is wrong */
	FAILURE_ABNORMAL, /* perf crashed, hung, refused or printed nothing, or a checker objects */
	FAILURE_COUNT
};

/* How a verdict compares with the baseline's. */
enum change {
	CHANGE_UNKNOWN, /* there is no baseline */
	CHANGE_NONE,
	CHANGE_BETTER,
	CHANGE_WORSE,
	CHANGE_COUNT
};

/* How the reason starts where only waived rules differ. Their names follow. */
#define REASON_WAIVED "listed as known: the waived rule "

struct result {
	char *name;
	const char *source; /* interned */
	enum verdict verdict;
	enum failure failure;
	const char *symptom; /* a digest of what perf did wrong; interned, and may be NULL */
	bool listed;	     /* its xfail or xpass is owed to a --known file, not to a defect */
	double seconds;
	char *reason;		   /* one line; NULL for a pass */
	GPtrArray *details;	   /* more lines, such as the first difference */
	GPtrArray *console;	   /* the last lines of a guest's, if it has failed there */
	char *again;		   /* the command that repeats a failure */
	char *files;		   /* the folder that keeps its evidence */
	GPtrArray *defects;	   /* those that it shows, or that an xpass lacks; interned */
	struct failure_view *view; /* of a failure; may be NULL */

	unsigned int runs, red_runs; /* 0 unless it was repeated */
	enum change change;
	const char *was;   /* the baseline's verdict; NULL if it lacks the case */
	const char *how;   /* what differs from there, beyond the verdict; interned, or NULL */
	const char *since; /* the earliest run that is known to have been red too; interned */
};

/* All text in these is interned, and NULL where it is not known. */
struct host {
	const char *name, *kernel, *arch, *cpu;
	int cpus;
	gboolean privileged;
};

/* Where a format cannot say that a run stopped early, a case of this name fails. */
#define RUN_COMPLETE_CASE "perfvet.run.complete"

/* This one fails if a --require is not met. */
#define RUN_REQUIRED_CASE "perfvet.run.required"

#define MAX_SHARDS 1000

struct shard {
	int index, count;      /* from 1; 0 for a whole run */
	const char *selection; /* a digest of the cases of all shards */
};

struct results {
	const char *label, *perfvet_version, *started;
	const char *perf_path, *perf_version;
	struct host host;
	struct shard shard;
	GPtrArray *setup;     /* of a shard: lines of "what: value" that all shards must share */
	const char *selected; /* the words of the command line that chose the cases */
	const char *options;  /* those that are needed to repeat one */
	GPtrArray *required;  /* as given with --require */
	const char *unmet;    /* why one of those is not met */
	const char *baseline; /* the run that this one was compared with */
	const char *note;     /* what a reader must know of the whole run */
	unsigned int planned;
	GPtrArray *cases;
	double seconds;
	const char *stopped; /* why not all planned cases ran */
};

/* The verdicts in the order in which reports list them. */
extern const enum verdict verdict_columns[VERDICT_COUNT];

const char *verdict_name(enum verdict verdict);
bool verdict_is_red(enum verdict verdict);
const char *failure_name(enum failure failure);
const char *change_name(enum change change);

/* What to say of a source that is no hardware; NULL for the others. */
const char *source_caveat(const char *source);

struct result *result_new(const char *name, const char *source);
void result_free(struct result *result);

/* Text from perf or from users is made printable on its way in. */
void result_set(struct result *result, enum verdict verdict, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
void result_add_detail(struct result *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * The verdict as a CI system is to take it. Against a baseline, what got worse is red, and what was
 * red there too is an expected failure.
 */
enum verdict result_outcome(const struct result *result);

/* Whether it is an xfail in which, beside any known defects, only waived rules differ. */
bool result_is_waived(const struct result *result);

/* Whether it is red or worse than its baseline, and so has files and a command to repeat it. */
bool result_needs_attention(const struct result *result);

/* Sets or clears that command. @baseline is the path of the baseline, if there is one. */
void result_set_again(struct result *result, const struct results *results, const char *baseline);

/* The reason, with what the baseline adds to it; empty for a plain pass. */
char *result_explain(const struct result *result);

/* Text from perf or from users, printable and interned. NULL stays NULL. */
const char *results_text(const char *text);

struct results *results_new(void);
void results_free(struct results *results);

/* Appends a sentence to its note. */
void results_add_note(struct results *results, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Such as "board-3: perf 6.12.1 on Linux 6.1.0, 2026-01-31T12:00:00Z". Interned. */
const char *results_describe(const struct results *results);

/* How many cases have @verdict, among those of @source or, if that is NULL, among all. */
unsigned int results_count(const struct results *results, const char *source, enum verdict verdict);
unsigned int results_count_listed(const struct results *results, const char *source,
				  enum verdict verdict);
unsigned int results_count_outcome(const struct results *results, const char *source,
				   enum verdict outcome);
unsigned int results_count_change(const struct results *results, enum change change);
unsigned int results_count_showing(const struct results *results, const char *defect);

/* How many were not skipped, how many of those are no error, and how many have a red outcome. */
unsigned int results_count_ran(const struct results *results);
unsigned int results_count_judged(const struct results *results);
unsigned int results_count_red(const struct results *results);

/* Whether all planned cases are there, and yet the run is incomplete. */
bool results_lack_shards(const struct results *results);

void results_require(struct results *results, const char *source);

/* Adds each source that @sources lacks, and sorts them by name. */
void results_list_sources(const struct results *results, GPtrArray *sources);

/* Each result by its name. */
GHashTable *results_index(const struct results *results);

typedef struct results Results;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

typedef struct result Result;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)
