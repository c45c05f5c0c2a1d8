// SPDX-License-Identifier: GPL-2.0-only
#include "harness/scheduler.h"

#include "harness/evidence.h"
#include "harness/interrupt.h"
#include "harness/known.h"
#include "src/base/each.h"
#include "src/base/folder.h"

/* A perf that hangs on everything would take the time limit for each case. */
#define MAX_TIMEOUTS 4

/* The recording that some cases share. */
struct share {
	enum {
		UNMADE,
		MAKING,
		MADE
	} state;
	unsigned int users;
	struct recording *recording;
	GError *error;
};

struct job {
	const struct test_case *c;
	struct share *share;
	bool started;
	struct result *result;
};

struct scheduler {
	const struct schedule *schedule;
	const char *scratch;
	GArray *jobs;

	GMutex lock; /* over the jobs, the shares' state and users, and all below */
	GCond changed;
	guint first_waiting;
	unsigned int workers, timeouts;
	const char *stopped;
};

static void share_free(void *data)
{
	g_autofree struct share *share = data;

	g_clear_pointer(&share->recording, recording_free);
	g_clear_error(&share->error);
}

/* The first job that need not wait for a recording; NULL once there is nothing left to start. */
static struct job *take_job(struct scheduler *scheduler)
{
	struct job *jobs = (void *)scheduler->jobs->data;

	while (!scheduler->stopped) {
		while (scheduler->first_waiting < scheduler->jobs->len &&
		       jobs[scheduler->first_waiting].started)
			scheduler->first_waiting++;
		if (scheduler->first_waiting == scheduler->jobs->len)
			break;
		for (struct job *job = jobs + scheduler->first_waiting;
		     job < jobs + scheduler->jobs->len; job++) {
			if (!job->started && job->share->state != MAKING) {
				job->started = true;
				return job;
			}
		}
		g_cond_wait(&scheduler->changed, &scheduler->lock);
	}
	return NULL;
}

static void make_recording(const struct scheduler *scheduler, const struct job *job)
{
	struct share *share = job->share;

	share->recording = recording_new(scheduler->scratch, &share->error);
	if (share->recording)
		job->c->source->record(job->c, scheduler->schedule->bench, share->recording,
				       &share->error);
}

static struct ruling *try_case(const struct schedule *schedule, const struct job *job)
{
	struct ruling *ruling = job->share->error ?
					ruling_new(job->c) :
					judge_case(schedule->judge, job->c, job->share->recording);
	g_autoptr(GError) error = NULL;

	if (job->share->error)
		result_set(ruling->result, VERDICT_ERROR, "%s", job->share->error->message);
	if (interrupt_pending(schedule->judge->perf->cancel_fd)) {
		ruling_free(ruling);
		return NULL;
	}
	known_apply(schedule->known, ruling->result);
	evidence_discard(schedule->out, job->c->name);
	if (verdict_is_red(ruling->result->verdict) && !job->share->error &&
	    !evidence_keep(schedule->out, ruling, &error))
		result_add_detail(ruling->result, "its files could not be kept: %s",
				  error->message);
	return ruling;
}

static void finish_job(struct scheduler *scheduler, struct job *job, struct ruling *ruling)
{
	if (!--job->share->users)
		g_clear_pointer(&job->share->recording, recording_free);
	if (!ruling) {
		scheduler->stopped = "interrupted";
		return;
	}
	job->result = g_steal_pointer(&ruling->result);
	if (ruling->timed_out && ++scheduler->timeouts == MAX_TIMEOUTS)
		scheduler->stopped = "perf keeps reaching the time limit";
	if (scheduler->schedule->fail_fast && verdict_is_red(job->result->verdict))
		scheduler->stopped = "--fail-fast";
}

static void *work(void *data)
{
	struct scheduler *scheduler = data;
	struct job *job;

	g_mutex_lock(&scheduler->lock);
	while ((job = take_job(scheduler))) {
		gint64 start = g_get_monotonic_time();
		g_autoptr(Ruling) ruling = NULL;

		if (job->share->state == UNMADE) {
			job->share->state = MAKING;
			g_mutex_unlock(&scheduler->lock);
			make_recording(scheduler, job);
			g_mutex_lock(&scheduler->lock);
			job->share->state = MADE;
			g_cond_broadcast(&scheduler->changed);
		}
		g_mutex_unlock(&scheduler->lock);
		ruling = try_case(scheduler->schedule, job);
		if (ruling)
			ruling->result->seconds =
				(double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
		g_mutex_lock(&scheduler->lock);
		finish_job(scheduler, job, ruling);
		g_cond_broadcast(&scheduler->changed);
	}
	scheduler->workers--;
	g_cond_broadcast(&scheduler->changed);
	g_mutex_unlock(&scheduler->lock);
	return NULL;
}

static void plan_job(struct scheduler *scheduler, GHashTable *shares, const struct test_case *c)
{
	const char *unmet = needs_unmet(scheduler->schedule->needs, c);
	struct job job = { .c = c, .started = unmet };

	if (unmet) {
		job.result = result_new(c->name, c->source->name);
		result_set(job.result, VERDICT_SKIP, "%s", unmet);
	} else {
		g_autofree char *key = case_recording_key(c);

		job.share = g_hash_table_lookup(shares, key);
		if (!job.share)
			g_hash_table_insert(shares, g_steal_pointer(&key),
					    job.share = g_new0(struct share, 1));
		job.share->users++;
	}
	g_array_append_val(scheduler->jobs, job);
}

/* Returns how many there were. */
static unsigned int deliver_results(struct scheduler *scheduler)
{
	unsigned int count = 0;

	array_for_each(struct job, job, scheduler->jobs) {
		struct result *result;

		g_mutex_lock(&scheduler->lock);
		while (!job->result && scheduler->workers)
			g_cond_wait(&scheduler->changed, &scheduler->lock);
		result = job->result;
		g_mutex_unlock(&scheduler->lock);
		if (result)
			scheduler->schedule->deliver(result, scheduler->schedule->data);
		count += !!result;
	}
	return count;
}

bool schedule_run(const struct schedule *schedule, const char **stopped, GError **error)
{
	g_autofree char *scratch = folder_make_scratch(error);
	g_autoptr(GHashTable) shares =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, share_free);
	g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
	g_autoptr(GPtrArray) threads = g_ptr_array_new();
	struct scheduler scheduler = { schedule, scratch, jobs,
				       .workers = MIN(schedule->jobs, schedule->cases->len) };
	unsigned int delivered;

	if (!scratch)
		return false;
	g_mutex_init(&scheduler.lock);
	g_cond_init(&scheduler.changed);
	ptr_array_for_each(const struct test_case, c, schedule->cases)
		plan_job(&scheduler, shares, c);
	for (unsigned int i = scheduler.workers; i; i--)
		g_ptr_array_add(threads, g_thread_new("perfvet", work, &scheduler));
	delivered = deliver_results(&scheduler);
	ptr_array_for_each(GThread, thread, threads)
		g_thread_join(thread);

	*stopped = delivered < jobs->len ? scheduler.stopped : NULL;
	g_hash_table_remove_all(shares);
	folder_remove(scratch);
	g_cond_clear(&scheduler.changed);
	g_mutex_clear(&scheduler.lock);
	return true;
}
