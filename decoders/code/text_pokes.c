// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/code/text_pokes.h"

#include "decoders/file/perf_sample.h"
#include "src/base/each.h"
#include "src/model/space.h"

struct poke {
	uint64_t time, address;
	uint16_t old_size, new_size;
	uint8_t bytes[]; /* the old ones, and then the new */
};

/* A page that pokes touch. */
struct page {
	uint64_t address;
	GPtrArray *pokes;    /* by time */
	GPtrArray *versions; /* its bytes after so many of them; NULL until they are wanted */
};

struct text_pokes {
	const struct perf_data *data;
	GPtrArray *all; /* by time */
	GTree *pages;
};

static bool read_record(const struct perf_record *record, void *context, GError **error)
{
	struct text_pokes *pokes = context;
	struct cursor body = record->body, bytes;
	struct perf_sample sample;
	struct poke head, *poke;

	if (record->header.type != PERF_RECORD_TEXT_POKE)
		return true;
	if (!perf_sample_parse(pokes->data, record, &sample, error))
		return false;
	head.time = sample.event.time;
	head.address = cursor_u64(&body);
	head.old_size = cursor_u16(&body);
	head.new_size = cursor_u16(&body);
	bytes = cursor_take(&body, (uint64_t)head.old_size + head.new_size);
	poke = g_malloc(sizeof(head) + bytes.left);
	*poke = head;
	cursor_read(&bytes, poke->bytes, bytes.left);
	g_ptr_array_add(pokes->all, poke);
	return perf_record_suffices(record, &body, error);
}

static int by_time(const void *left, const void *right)
{
	const struct poke *const *a = left, *const *b = right;

	return ((*a)->time > (*b)->time) - ((*a)->time < (*b)->time);
}

static int by_address(const void *left, const void *right, void *unused)
{
	const struct page *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

static void page_free(void *data)
{
	struct page *page = data;

	g_ptr_array_unref(page->pokes);
	g_ptr_array_unref(page->versions);
	g_free(page);
}

static void add_to_pages(GTree *pages, struct poke *poke)
{
	uint64_t lead = poke->address % PAGE_BYTES;

	for (uint64_t at = 0; at < lead + MAX(poke->old_size, poke->new_size); at += PAGE_BYTES) {
		struct page key = { poke->address - lead + at }, *page = g_tree_lookup(pages, &key);

		if (!page) {
			key.pokes = g_ptr_array_new();
			key.versions = g_ptr_array_new_with_free_func(g_free);
			page = g_memdup2(&key, sizeof(key));
			g_tree_insert(pages, page, page);
		}
		g_ptr_array_add(page->pokes, poke);
	}
}

struct text_pokes *text_pokes_read(struct perf_data *data, GError **error)
{
	struct text_pokes *pokes = g_new(struct text_pokes, 1);

	*pokes = (struct text_pokes){ data, g_ptr_array_new_with_free_func(g_free),
				      g_tree_new_full(by_address, NULL, page_free, NULL) };
	if (!perf_data_walk(data, read_record, pokes, error)) {
		text_pokes_free(pokes);
		return NULL;
	}
	g_ptr_array_sort(pokes->all, by_time);
	ptr_array_for_each(struct poke, poke, pokes->all)
		add_to_pages(pokes->pages, poke);
	return pokes;
}

void text_pokes_free(struct text_pokes *pokes)
{
	g_tree_unref(pokes->pages);
	g_ptr_array_unref(pokes->all);
	g_free(pokes);
}

static const struct poke *poke_at(const GPtrArray *list, guint index)
{
	return list->pdata[index];
}

static guint count_by(const GPtrArray *list, uint64_t time)
{
	guint low = 0;

	for (guint high = list->len; low < high;) {
		guint middle = low + (high - low) / 2;

		if (poke_at(list, middle)->time <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

unsigned int text_pokes_count(const struct text_pokes *pokes, uint64_t time, uint64_t *until)
{
	guint count = count_by(pokes->all, time);

	if (count < pokes->all->len)
		*until = MIN(*until, poke_at(pokes->all, count)->time);
	return count;
}

static struct code before(const struct poke *poke)
{
	return (struct code){ poke->address, poke->old_size, poke->bytes };
}

static struct code after(const struct poke *poke)
{
	return (struct code){ poke->address, poke->new_size, poke->bytes + poke->old_size };
}

/* Copies what @code has of the page at @address. */
static void paint(uint8_t *bytes, uint64_t address, struct code code)
{
	for (uint64_t i = address - code.start < code.size ? address - code.start : 0;
	     i < code.size && code.start + i - address < PAGE_BYTES; i++)
		bytes[code.start + i - address] = code.bytes[i];
}

/* The image may have been taken at any time, so the pokes that are yet to come are undone. */
static const uint8_t *version_of(struct page *page, struct code image, guint count)
{
	uint8_t *bytes;

	if (page->versions->len <= count)
		g_ptr_array_set_size(page->versions, (int)count + 1);
	if (page->versions->pdata[count])
		return page->versions->pdata[count];
	bytes = page->versions->pdata[count] = g_malloc0(PAGE_BYTES);
	paint(bytes, page->address, image);
	for (guint i = page->pokes->len; i-- > count;)
		paint(bytes, page->address, before(poke_at(page->pokes, i)));
	for (guint i = 0; i < count; i++)
		paint(bytes, page->address, after(poke_at(page->pokes, i)));
	return bytes;
}

/* The longest run of bytes around @ip that one of the page's pokes tells of. */
static struct code widest_poke(const struct page *page, uint64_t ip)
{
	struct code widest = { 0 };

	ptr_array_for_each(const struct poke, poke, page->pokes) {
		struct code code = poke->old_size > poke->new_size ? before(poke) : after(poke);

		if (ip - code.start < code.size && code.size > widest.size)
			widest = code;
	}
	return widest;
}

static uint64_t address_of(GTreeNode *node)
{
	return ((const struct page *)g_tree_node_key(node))->address;
}

struct code text_pokes_apply(struct text_pokes *pokes, struct code image, uint64_t ip,
			     uint64_t time)
{
	struct page key = { ip - ip % PAGE_BYTES }, *page = g_tree_lookup(pokes->pages, &key);
	GTreeNode *above = g_tree_upper_bound(pokes->pages, &key),
		  *below = above ? g_tree_node_previous(above) : g_tree_node_last(pokes->pages);
	struct code known = page && !image.size ? widest_poke(page, ip) : image;

	if (!known.size)
		return known;
	if (!page)
		return code_clip(image, below ? address_of(below) + PAGE_BYTES : 0,
				 above ? address_of(above) : UINT64_MAX);
	return code_clip((struct code){ page->address, PAGE_BYTES,
					version_of(page, image, count_by(page->pokes, time)) },
			 known.start, known.start + known.size);
}
