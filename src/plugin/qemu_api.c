// SPDX-License-Identifier: GPL-2.0-only
#include "src/plugin/qemu_api.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

/* The versions of the interface that brought a change. */
enum {
	API_QEMU_7_2 = 1,
	API_READS_REGISTERS = 2,
	API_COPIES_INSN_BYTES = 3,
	API_SETS_PC = 6,
	API_PASSES_DATA = 7,
};

enum {
	LOADS_AND_STORES = 3,
	INTERRUPTS_AND_EXCEPTIONS = 3,
};

struct qemu_info {
	const char *target;
	int oldest_version, version;
	bool emulates_system;
	int cpus, max_cpus;
};

/* Later versions have more members. */
struct register_description {
	struct qemu_register *handle;
	const char *name;
};

/* What every QEMU with plugins has. */
size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
struct qemu_insn *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_insn *insn);
size_t qemu_plugin_insn_size(const struct qemu_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_insn *insn);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block, qemu_exec_fn *callback,
					  int flags, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_insn *insn, qemu_exec_fn *callback,
					    int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_insn *insn, qemu_access_fn *callback, int flags,
				      int directions, void *data);
unsigned int qemu_plugin_mem_size_shift(uint32_t access);
void *qemu_plugin_get_hwaddr(uint32_t access, uint64_t address);
bool qemu_plugin_hwaddr_is_io(const void *hwaddr);
uint64_t qemu_plugin_hwaddr_phys_addr(const void *hwaddr);
const char *qemu_plugin_path_to_binary(void);
uint64_t qemu_plugin_start_code(void);

EXPORTED int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv);
EXPORTED int qemu_plugin_version;

static struct {
	uint64_t id;
	int version;
	GPtrArray *options;
	const char *missing;
	void (*translate)(struct qemu_block *block);
	void (*exception)(unsigned int cpu, uint64_t from, uint64_t to);
	qemu_syscall_fn *before_syscall;
	qemu_result_fn *after_syscall;
	void *insn_data;
	GArray *(*get_registers)(void);
	void (*read_register)(struct qemu_register *reg, GByteArray *value);
} qemu;

/* QEMU refuses a version that is too old or too new for it, before it tells us its own. */
__attribute__((constructor)) static void claim_version(void)
{
	if (qemu_find("qemu_plugin_set_pc"))
		qemu_plugin_version = API_PASSES_DATA;
	else if (qemu_find("qemu_plugin_read_register"))
		qemu_plugin_version = API_READS_REGISTERS;
	else
		qemu_plugin_version = API_QEMU_7_2;
}

int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv)
{
	bool installed;

	qemu.id = id;
	qemu.version = info->version;
	qemu.options = g_ptr_array_new();
	for (int i = 0; i < argc; i++)
		g_ptr_array_add(qemu.options, g_strdup(argv[i]));
	qemu.insn_data = qemu_need("qemu_plugin_insn_data");
	qemu.get_registers = qemu_find("qemu_plugin_get_registers");
	qemu.read_register = qemu_find("qemu_plugin_read_register");

	installed = plugin_install(info->emulates_system ? (unsigned int)info->max_cpus : 1);
	if (qemu.missing)
		fprintf(stderr, QEMU_LACKS "%s, which this QEMU does not export\n", qemu.missing);
	return !installed || qemu.missing;
}

const char *qemu_option(const char *name)
{
	size_t length = strlen(name);

	for (unsigned int i = 0; i < qemu.options->len; i++) {
		const char *option = qemu.options->pdata[i];

		if (g_str_has_prefix(option, name) && option[length] == '=')
			return option + length + 1;
	}
	return NULL;
}

void *qemu_find(const char *name)
{
	return dlsym(RTLD_DEFAULT, name);
}

void *qemu_need(const char *name)
{
	void *found = qemu_find(name);

	if (!found && !qemu.missing)
		qemu.missing = name;
	return found;
}

static void translate_with_id(uint64_t id, struct qemu_block *block)
{
	qemu.translate(block);
}

static void translate_with_data(struct qemu_block *block, void *data)
{
	qemu.translate(block);
}

void qemu_on_translation(void (*translate)(struct qemu_block *block))
{
	void *call = qemu_need("qemu_plugin_register_vcpu_tb_trans_cb");
	void (*with_id)(uint64_t, typeof(translate_with_id) *) = call;
	void (*with_data)(uint64_t, typeof(translate_with_data) *, void *) = call;

	qemu.translate = translate;
	if (call && qemu.version >= API_PASSES_DATA)
		with_data(qemu.id, translate_with_data, NULL);
	else if (call)
		with_id(qemu.id, translate_with_id);
}

/* A reset has also removed all callbacks. */
static void register_again(void)
{
	qemu_on_translation(qemu.translate);
	if (qemu.exception)
		qemu_after_exception(qemu.exception);
}

void qemu_retranslate(void)
{
	void (*reset)(uint64_t id, void (*done)(void), void *data) = qemu_find("qemu_plugin_reset");

	reset(qemu.id, register_again, NULL);
}

size_t qemu_block_length(const struct qemu_block *block)
{
	return qemu_plugin_tb_n_insns(block);
}

struct qemu_insn *qemu_block_insn(const struct qemu_block *block, size_t index)
{
	return qemu_plugin_tb_get_insn(block, index);
}

uint64_t qemu_insn_address(const struct qemu_insn *insn)
{
	return qemu_plugin_insn_vaddr(insn);
}

size_t qemu_insn_size(const struct qemu_insn *insn)
{
	return qemu_plugin_insn_size(insn);
}

size_t qemu_insn_bytes(const struct qemu_insn *insn, void *bytes, size_t size)
{
	size_t (*copy)(const struct qemu_insn *, void *, size_t) = qemu.insn_data;
	const void *(*point_to)(const struct qemu_insn *) = qemu.insn_data;

	size = MIN(size, qemu_insn_size(insn));
	if (qemu.version >= API_COPIES_INSN_BYTES)
		return copy(insn, bytes, size);
	memcpy(bytes, point_to(insn), size);
	return size;
}

void *qemu_insn_in_host(const struct qemu_insn *insn)
{
	return qemu_plugin_insn_haddr(insn);
}

static int flags_of(enum qemu_register_use use)
{
	return (int)(qemu.version >= API_SETS_PC ? use : MIN(use, QEMU_WRITES_REGISTERS));
}

void qemu_before_block(struct qemu_block *block, qemu_exec_fn *callback, enum qemu_register_use use,
		       void *data)
{
	qemu_plugin_register_vcpu_tb_exec_cb(block, callback, flags_of(use), data);
}

void qemu_before_insn(struct qemu_insn *insn, qemu_exec_fn *callback, enum qemu_register_use use,
		      void *data)
{
	qemu_plugin_register_vcpu_insn_exec_cb(insn, callback, flags_of(use), data);
}

void qemu_after_access(struct qemu_insn *insn, qemu_access_fn *callback, enum qemu_register_use use,
		       void *data)
{
	qemu_plugin_register_vcpu_mem_cb(insn, callback, flags_of(use), LOADS_AND_STORES, data);
}

static void after_discontinuity(unsigned int cpu, int type, uint64_t from, uint64_t to, void *data)
{
	qemu.exception(cpu, from, to);
}

bool qemu_after_exception(void (*callback)(unsigned int cpu, uint64_t from, uint64_t to))
{
	void (*call)(uint64_t id, int types, typeof(after_discontinuity) *, void *data) =
		qemu_find("qemu_plugin_register_vcpu_discon_cb");

	if (!call || qemu.version < API_PASSES_DATA)
		return false;
	qemu.exception = callback;
	call(qemu.id, INTERRUPTS_AND_EXCEPTIONS, after_discontinuity, NULL);
	return true;
}

size_t qemu_access_size(uint32_t access)
{
	return (size_t)1 << qemu_plugin_mem_size_shift(access);
}

bool qemu_access_physical(uint32_t access, uint64_t address, uint64_t *physical)
{
	const void *hwaddr = qemu_plugin_get_hwaddr(access, address);

	if (!hwaddr || qemu_plugin_hwaddr_is_io(hwaddr))
		return false;
	*physical = qemu_plugin_hwaddr_phys_addr(hwaddr);
	return true;
}

struct qemu_register *qemu_register_find(const char *name)
{
	g_autoptr(GArray) all = qemu.get_registers ? qemu.get_registers() : NULL;

	for (size_t i = 0; all && i < all->len; i++) {
		const struct register_description *reg =
			(const void *)(all->data + i * g_array_get_element_size(all));

		if (!strcmp(reg->name, name))
			return reg->handle;
	}
	return NULL;
}

uint64_t qemu_register_read(struct qemu_register *reg)
{
	static __thread GByteArray *bytes;
	uint64_t value = 0;

	bytes = bytes ? g_byte_array_set_size(bytes, 0) : g_byte_array_new();
	qemu.read_register(reg, bytes);
	memcpy(&value, bytes->data, MIN(bytes->len, sizeof(value)));
	return value;
}

static void before_syscall(uint64_t id, unsigned int cpu, int64_t number, uint64_t a1, uint64_t a2,
			   uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7,
			   uint64_t a8)
{
	qemu.before_syscall(&(struct qemu_syscall){ number, { a1, a2, a3, a4, a5, a6 } });
}

static void after_syscall(uint64_t id, unsigned int cpu, int64_t number, int64_t result)
{
	qemu.after_syscall(result);
}

bool qemu_around_syscalls(qemu_syscall_fn *before, qemu_result_fn *after)
{
	void (*on_entry)(uint64_t, typeof(before_syscall) *) =
		qemu_find("qemu_plugin_register_vcpu_syscall_cb");
	void (*on_return)(uint64_t, typeof(after_syscall) *) =
		qemu_find("qemu_plugin_register_vcpu_syscall_ret_cb");

	if (!on_entry || !on_return || qemu.version >= API_PASSES_DATA)
		return false;
	qemu.before_syscall = before;
	qemu.after_syscall = after;
	on_entry(qemu.id, before_syscall);
	on_return(qemu.id, after_syscall);
	return true;
}

const char *qemu_program_path(void)
{
	return qemu_plugin_path_to_binary();
}

uint64_t qemu_program_code(void)
{
	return qemu_plugin_start_code();
}
