// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/job.h"
#include "base/map.h"
#include "base/memory.h"
#include "host/load_problem.h"

#define SOURCE_PREFIX "/usr/src/rdma-qperr-"
#define OFED_ROOT "/usr/src/ofa_kernel"
#define STUB_PREFIX "A stub: "
#define TIMEOUT_SECONDS 20

struct module {
	const char *name;
	const char *file; /* NULL if this kernel has none */
	const char *dkms_name; /* with its version; NULL if the source is not installed */
	struct utsname kernel;
};

/* NULL if it failed or printed nothing. */
static const char *output_of(struct job job)
{
	const char *output = NULL;

	run_jobs(&job, 1, TIMEOUT_SECONDS);
	if (!job.problem && job.output.length > 1)
		output = intern_format("%.*s", (int)job.output.length - 1, job.output.data);
	text_free(&job.output);
	return output;
}

static const char *module_field(const char *module, const char *field)
{
	return output_of((struct job){ .argv = { "/sbin/modinfo", "-F", field, module } });
}

static const char *find_dkms_name(void)
{
	AUTO_GLOB glob_t found;
	AUTO_FREE char *folder = NULL;

	find_paths(&found, SOURCE_PREFIX "*/dkms.conf");
	if (!found.gl_pathc)
		return NULL;
	folder = path_component(found.gl_pathv[found.gl_pathc - 1], 2);
	return intern_format("rdma-qperr/%s", folder + strlen(last_component(SOURCE_PREFIX)));
}

static const char *how_to_rebuild(const struct module *module)
{
	if (!module->dkms_name)
		return "build and install it again";
	return intern_format("run 'sudo dkms remove %s && sudo dkms install %s'", module->dkms_name,
			     module->dkms_name);
}

static const char *why_absent(const struct module *module)
{
	const char *release = module->kernel.release;

	if (!module->dkms_name)
		return "it is not installed; install rdma-qperr-dkms, or run 'sudo make install'";
	if (access(intern_format("/lib/modules/%s/build/Makefile", release), F_OK))
		return intern_format("it was not built, as this kernel's headers are missing; "
				     "install linux-headers-%s (on RHEL, kernel-devel-%s), and run "
				     "'sudo dkms install %s'",
				     release, release, module->dkms_name);
	return intern_format("it was not built for %s; run 'sudo dkms install %s'", release,
			     module->dkms_name);
}

static const char *stub_problem(const struct module *module)
{
	const char *description = module_field(module->file, "description");

	if (!starts_with(description, STUB_PREFIX))
		return NULL;
	return intern_format("it is a stub, because %s; once that is mended, %s",
			     description + strlen(STUB_PREFIX), how_to_rebuild(module));
}

/* Both texts have lines that begin with a version, a tab and a symbol. */
static const char *first_differing_symbol(const char *wanted, const char *exported)
{
	AUTO_FREE char *lines = copy_string(wanted);
	char *line, *cursor = lines;

	while ((line = next_line(&cursor))) {
		const char *symbol = strchr(line, '\t');

		if (symbol && strstr(exported, intern_format("%s\t", symbol)) &&
		    !strstr(exported, intern_format("%s\t", line)))
			return intern(symbol + 1);
	}
	return NULL;
}

/* They are under the kernel that OFED was built for, from which RHEL links it into later ones. */
static char *read_ofed_symbols(const struct module *module, const char *core_file)
{
	AUTO_FREE char *real = realpath(core_file, NULL);
	const char *in_modules = real ? strstr(real, "/lib/modules/") : NULL;
	AUTO_FREE char *release = in_modules ? path_component(in_modules, 2) : NULL;
	char *symbols;

	if (!release)
		return NULL;
	symbols = read_value(OFED_ROOT "/%s/%s/Module.symvers", module->kernel.machine, release);
	return symbols ?: read_value(OFED_ROOT "/%s/Module.symvers", release);
}

static const char *symbol_problem(const struct module *module)
{
	const char *wanted = output_of((struct job){
		.argv = { "/sbin/modprobe", "--dump-modversions", module->file } });
	const char *core_file = module_field("ib_core", "filename"), *symbol;
	bool runs_ofed = strstr(module_field("ib_core", "depends") ?: "", "mlx_compat");
	AUTO_FREE char *own = read_value("/lib/modules/%s/build/Module.symvers",
					 module->kernel.release);
	AUTO_FREE char *ofed = runs_ofed && core_file ? read_ofed_symbols(module, core_file) : NULL;

	if (!wanted)
		return NULL;
	if (runs_ofed && !ofed) {
		if (!own || first_differing_symbol(wanted, own))
			return NULL;
		return intern_format("it was built for the kernel's own RDMA stack, whose symbols "
				     "differ from OFED's; install OFED's headers "
				     "(mlnx-ofa_kernel-devel or mlnx-ofed-kernel-dkms), and %s",
				     how_to_rebuild(module));
	}
	symbol = first_differing_symbol(wanted, ofed ?: own ?: "");
	if (!symbol)
		return NULL;
	return intern_format("it was built for symbols that differ from %s, such as %s; %s",
			     ofed ? "OFED's" : "this kernel's", symbol, how_to_rebuild(module));
}

static bool needs_signatures(void)
{
	AUTO_FREE char *enforced = read_value("/sys/module/module/parameters/sig_enforce");
	AUTO_FREE char *lockdown = read_value("/sys/kernel/security/lockdown");

	return equals(enforced, "Y") || (lockdown && !strstr(lockdown, "[none]"));
}

static const char *signature_problem(const struct module *module)
{
	static const char ubuntu_key[] = "/var/lib/shim-signed/mok/MOK.der";
	AUTO_FREE char *keys = read_value("/proc/keys");
	const char *signer, *enrol;

	if (!needs_signatures())
		return NULL;
	if (!module_field(module->file, "sig_id"))
		return intern_format("it is not signed, and this kernel loads only signed modules "
				     "(Secure Boot); give DKMS a key in /etc/dkms/framework.conf, "
				     "and %s",
				     how_to_rebuild(module));
	signer = module_field(module->file, "signer");
	if (signer && keys && strstr(keys, signer))
		return NULL;
	enrol = intern_format("run 'sudo mokutil --import %s', and confirm at the next boot",
			      access(ubuntu_key, F_OK) ? "/var/lib/dkms/mok.pub" : ubuntu_key);
	/* Only root sees the kernel's keys. */
	if (!signer || !keys || !strstr(keys, " asymmetri"))
		return intern_format("this kernel loads only signed modules (Secure Boot); if "
				     "'sudo modprobe %s' rejects the key, %s",
				     module->name, enrol);
	return intern_format("its key (%s) is not enrolled for Secure Boot; %s", signer, enrol);
}

const char *load_problem(const char *name)
{
	AUTO_FREE char *disabled = read_value("/proc/sys/kernel/modules_disabled");
	struct module module = { .name = name,
				 .file = module_field(name, "filename"),
				 .dkms_name = find_dkms_name() };
	const char *cause;

	uname(&module.kernel);
	if (!module.file)
		cause = why_absent(&module);
	else
		cause = stub_problem(&module)		?:
				symbol_problem(&module) ?:
							  signature_problem(&module);
	if (!cause && equals(disabled, "1"))
		cause = "kernel.modules_disabled forbids it until the next boot; list it in "
			"/etc/modules-load.d";
	if (!cause)
		return intern_format("%s is not loaded; run 'sudo modprobe %s'", name, name);
	return intern_format("%s is not loaded: %s", name, cause);
}
