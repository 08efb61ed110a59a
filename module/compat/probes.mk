# SPDX-License-Identifier: GPL-2.0
# Compiles each file in probes/ with the module's own flags. If probes/name.c
# compiles, features.h defines HAVE_NAME.

probe_results := $(patsubst %.c,compat/probes/%.result, \
	$(notdir $(wildcard $(src)/compat/probes/*.c)))
targets += $(probe_results) compat/features.h
clean-files += $(probe_results) compat/features.h

probe_compile = $(CC) $(filter-out -Wp$(comma)%,$(c_flags)) -fsyntax-only $<
probe_macro = HAVE_$(shell echo $(basename $(@F)) | tr a-z A-Z)

# The kernel's release is in the command, so that another kernel probes again.
quiet_cmd_probe = PROBE   $@
      cmd_probe = mkdir -p $(@D); echo '/* $(KERNELRELEASE) */' >$@; \
	if $(probe_compile) 2>/dev/null; then echo '$(pound)define $(probe_macro) 1' >>$@; fi

# This one must compile, or a broken toolchain would read as a kernel with no features.
quiet_cmd_baseline = PROBE   $@
      cmd_baseline = $(probe_compile) && mkdir -p $(@D) && echo '/* $(KERNELRELEASE) */' >$@

quiet_cmd_features = GEN     $@
      cmd_features = cat $(filter %.result,$^) >$@

$(obj)/compat/probes/baseline.result: $(src)/compat/probes/baseline.c FORCE
	$(call if_changed,baseline)

$(obj)/compat/probes/%.result: $(src)/compat/probes/%.c FORCE
	$(call if_changed,probe)

$(obj)/compat/features.h: $(addprefix $(obj)/, $(probe_results)) FORCE
	$(call if_changed,features)
