// SPDX-License-Identifier: GPL-2.0-only
/* A lane for each CPU: bars while the workload runs, a line for its ratio, and dots for perf's cbr
 * samples. */
#include "reports/html_page.h"
#include "src/base/each.h"

enum {
	WIDTH = 960,
	LEFT = 64,
	RIGHT = 16,
	LANE = 56,
	TOP = 14, /* of a lane, kept free for the highest ratio's number */
	AXIS = 22,
	TICKS = 4,
	MAX_LANES = 8,
	NUMBER_WIDTH = 18,
};

struct plot {
	GString *page;
	const GArray *points;
	gint64 start, end;
	int highest;
	int cpus[MAX_LANES], lanes;
};

static double x_of(const struct plot *plot, gint64 time)
{
	return LEFT + (double)(time - plot->start) / (double)MAX(plot->end - plot->start, 1) *
			      (WIDTH - LEFT - RIGHT);
}

static double y_of(const struct plot *plot, int lane, int ratio)
{
	return (lane + 1) * LANE - 4 - (double)ratio / plot->highest * (LANE - TOP - 4);
}

static void measure(struct plot *plot)
{
	array_for_each(const struct plot_point, point, plot->points) {
		int lane = 0;

		plot->start = MIN(plot->start, point->time);
		plot->end = MAX(plot->end, point->time);
		plot->highest = MAX(plot->highest, point->ratio);
		while (lane < plot->lanes && plot->cpus[lane] < point->cpu)
			lane++;
		if (point->kind == POINT_DIFFERENCE || plot->lanes == MAX_LANES ||
		    (lane < plot->lanes && plot->cpus[lane] == point->cpu))
			continue;
		for (int later = plot->lanes++; later > lane; later--)
			plot->cpus[later] = plot->cpus[later - 1];
		plot->cpus[lane] = point->cpu;
	}
}

static void add_bar(const struct plot *plot, int lane, gint64 from, gint64 to)
{
	markup_add(plot->page, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>",
		   x_of(plot, from), lane * LANE + 2, MAX(x_of(plot, to) - x_of(plot, from), 1),
		   LANE - 4);
}

static void add_switches(const struct plot *plot, int lane)
{
	gint64 in = plot->start;
	bool running = false;

	array_for_each(const struct plot_point, point, plot->points) {
		if (point->cpu != plot->cpus[lane] ||
		    (point->kind != POINT_IN && point->kind != POINT_OUT))
			continue;
		running = point->kind == POINT_IN;
		if (running)
			in = point->time;
		else
			add_bar(plot, lane, in, point->time);
	}
	if (running)
		add_bar(plot, lane, in, plot->end);
}

static void add_ratios(const struct plot *plot, int lane)
{
	g_autoptr(GString) path = g_string_new(NULL);
	double last_number = -NUMBER_WIDTH;

	array_for_each(const struct plot_point, point, plot->points) {
		double x = x_of(plot, point->time), y = y_of(plot, lane, point->ratio);

		if (point->cpu != plot->cpus[lane] ||
		    (point->kind != POINT_RATIO && point->kind != POINT_CBR))
			continue;
		if (point->kind == POINT_RATIO)
			g_string_append_printf(path, path->len ? "H%.1fV%.1f" : "M%.1f %.1f", x, y);
		else
			markup_add(
				plot->page,
				"<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>cbr %d</title></circle>",
				x, y, point->ratio);
		if (x - last_number >= NUMBER_WIDTH)
			markup_add(plot->page, "<text x=\"%.1f\" y=\"%.1f\">%d</text>",
				   (last_number = x) + 3, y - 4, point->ratio);
	}
	if (path->len)
		markup_add(plot->page, "<path d=\"%sH%d\"/>", path->str, WIDTH - RIGHT);
}

static void add_axis(const struct plot *plot)
{
	for (int tick = 0; tick <= TICKS; tick++)
		markup_add(plot->page, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%.1f µs</text>",
			   LEFT + tick * (WIDTH - LEFT - RIGHT) / TICKS,
			   plot->lanes * LANE + AXIS - 6,
			   !tick	 ? "start" :
			   tick == TICKS ? "end" :
					   "middle",
			   (double)(plot->end - plot->start) * tick / TICKS / 1000);
	array_for_each(const struct plot_point, point, plot->points)
		if (point->kind == POINT_DIFFERENCE)
			markup_add(plot->page, "<line x1=\"%.1f\" x2=\"%.1f\" y1=\"0\" y2=\"%d\"/>",
				   x_of(plot, point->time), x_of(plot, point->time),
				   plot->lanes * LANE);
}

void html_add_plot(GString *page, const GArray *points)
{
	struct plot plot = { page, points, G_MAXINT64, .highest = 1 };

	measure(&plot);
	markup_add(
		page,
		"<figure><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"CBR and switch events over time\">",
		WIDTH, plot.lanes * LANE + AXIS);
	for (int lane = 0; lane < plot.lanes; lane++) {
		if (plot.cpus[lane] < 0)
			markup_add(page, "<text x=\"0\" y=\"%d\">any CPU</text>",
				   lane * LANE + LANE / 2);
		else
			markup_add(page, "<text x=\"0\" y=\"%d\">CPU %d</text>",
				   lane * LANE + LANE / 2, plot.cpus[lane]);
		add_switches(&plot, lane);
		add_ratios(&plot, lane);
	}
	add_axis(&plot);
	g_string_append(
		page,
		"</svg><figcaption>Bars: from a switch in to a switch out. Line: the true core-to-bus ratio. "
		"Dots: perf's cbr samples, at its own times. Dashes: the first difference.</figcaption></figure>\n");
}
