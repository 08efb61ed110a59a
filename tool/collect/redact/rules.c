// SPDX-License-Identifier: GPL-2.0
#include "collect/redact/addresses.h"
#include "collect/redact/private_data.h"
#include "collect/redact/prose.h"
#include "collect/redact/rules.h"
#include "collect/redact/values.h"

#define ANYWHERE (~0U)
#define IN_FILES (IN_FIGURES | IN_VERSIONS | IN_QPS | IN_NETWORK)

/* The log writes a tab as \x09. */
#define START "(?:(?<![[:alnum:]])|(?<=\\\\x0[9ad]))"
#define END "(?![[:alnum:]])"
#define STAMP "^(?:\\[ *[0-9.]+\\] )?+"
#define H "[[:xdigit:]]"
#define OCTET "(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)"
#define QUAD OCTET "(?:\\." OCTET "){3}(?!\\d)"
#define GROUP H "{1,4}"
#define LABEL "[[:alnum:]-]{1,63}+"
#define DOMAIN                                             \
	"(?:(?:" LABEL "\\.){2,8}[[:alpha:]]{2,24}|" LABEL \
	"\\.(?:com|net|org|edu|gov|io|local|lan|internal|example|corp))(?![\\w+-])"
/* Up to a space or a quote, without the sentence's punctuation. */
#define WORD "[^\\s\"',;]*[^\\s\"',;.:!)\\]>]"
#define HOST "(?!not |error |returned )[[:alpha:]][\\w.-]{0,253}(?<![.-])(?![\\w-]|:" H "*:)"
#define INTERFACE "[^\\s/:@]++"

/* clang-format off */
const struct rule redaction_rules[] = {
	/* The module's lines. */
	{ IN_RECORDS, hide_device, "^[^ /]++(?=(?:/\\d+)? qp )" },
	{ IN_LOG, hide_device, "rdma_qperr: \\K[^ /]{1,255}+(?=(?:/\\d+)? qp )" },
	{ IN_RECORDS | IN_LOG, hide_program, " qp \\d{1,10} [a-z]{1,16}: \\K\\S*[^\\s:]" },
	{ IN_LOG, hide_program, " refused: \\K\\S{1,64}+(?= pid \\d)" },
	{ IN_EVENTS, hide_device, "^\\d[\\d:.TZ-]++ [\\d.]++ \\K\\S+" },
	{ IN_EVENTS, hide_device, " renamed from \\K\\S+" },
	{ IN_EVENTS, hide_program, " owner \\K\\S+" },
	{ IN_QPS, hide_program, "^\\d++ \\w++ \\w++ \\K\\S+" },
	{ ANYWHERE, hide_private_data, "private data \\K" H "++" END },

	/* The dump's own paths, and those of the files that it quotes. */
	{ IN_FILE_NAME | IN_MANIFEST, hide_device, START "devices/\\K[^/]{1,255}+(?=/)" },
	{ IN_FILE_NAME | IN_MANIFEST, hide_interface, START "interfaces/\\K[^/]{1,255}+(?=/)" },
	{ IN_FILE_NAME | IN_MANIFEST, keep, "^(?:last/)?(?:host/[a-z-]+|kernel\\.log)" },
	{ IN_FILE_NAME | IN_MANIFEST, keep, "\\G/[a-z-]+" },
	{ IN_FILES, hide_device, "^/sys/(?:class/infiniband|class/rdma_qperr|"
				 "kernel/debug/rdma_qperr|kernel/config/rdma_cm)/\\K[^/]+" },
	{ IN_FILES, hide_interface, "^(?:/sys/class/net|/proc/net/bonding)/\\K" INTERFACE },
	{ IN_FILES, hide_interface, "\\G/ports/\\d+/gid_attrs/ndevs/\\d+: \\K\\S+" },
	{ IN_FILES, hide_id, "^/sys/module/rdma_qperr/stats/load_id: \\K.+" },
	{ IN_FILES, keep_version, "\\G[\\w/]{0,80}/(?:fw_ver|(?:src)?version|board_id|hca_type): "
				  "(?!Linux).+" },
	{ IN_FILES, keep, "\\G/[\\w./:-]{1,255}:(?: \\d+$|(?= |$))" },
	{ IN_FIGURES, keep, "^ *+[\\w.\\[\\] -]{1,80}: ++\\d+$" },
	{ IN_FIGURES, keep_version, "^(?:driver|(?:firmware-|expansion-rom-)?version): .+" },
	{ IN_VERSIONS, keep_version, "^(?:VERSION_ID|ID|ID_LIKE)=.+" },
	{ IN_VERSIONS, withhold, "^(?!(?:PRETTY_)?NAME=|VERSION(?:_CODENAME)?=)[A-Z_]++=\\K.+" },

	/* ip, rdma and bonds. */
	{ IN_NETWORK, hide_device, "^link \\K[^/ ]+" },
	{ IN_NETWORK, hide_interface, "^\\d++: \\K" INTERFACE },
	{ IN_NETWORK, hide_interface, "\\G@(?!(?:NONE|if\\d+):)\\K" INTERFACE },
	{ IN_NETWORK, hide_interface, "(?<!\\S)(?:dev|netdev|master|altname|vrf|Interface:|Slave:) "
				      "(?!None)\\K" INTERFACE },
	{ IN_NETWORK, hide_interface, " scope (?:global|link|host)(?: [a-z]{1,16}){0,8} "
				      "(?![a-z]++$|\\d|" H "*+:" H "*+:)\\K\\S{1,64}+$" },
	{ IN_NETWORK, withhold, "^ ++alias \\K.+" },
	{ IN_NETWORK, hide_name, " (?:link-netns|table|group|realm) "
				 "(?!(?:\\d+|local|main|default|" QUAD ")(?: |$))\\K\\S+" },

	/* What programs wrote to the log, and audit records, can hold anything. */
	{ IN_LOG, withhold, STAMP "(?:audit: type=\\d+|systemd[\\w-]{0,32}\\[\\d+\\]:) \\K.+" },
	{ IN_LOG, hide_program, STAMP "(?:traps: )?(?!IOAPIC)"
				"\\K[^\\s\\[]{1,64}+(?=\\[\\d+\\]:? )" },
	{ IN_LOG, withhold, "\\G\\[\\d+\\]: (?!segfault)\\K.+" },
	{ IN_LOG, hide_kernel_command_line, "[Cc]ommand line(?::| parameters) \\K.+" },
	{ IN_LOG, withhold, STAMP " {4}\\w++=\\K.+" },

	/* Where the kernel names a task. */
	{ IN_LOG, hide_program, "(?: Comm: |[ ,]comm[= ]\"?|[ ,]task[=:]|, name=)\\K[^\\s\",]+" },
	{ IN_LOG, hide_program, "INFO: task \\K.{1,64}?(?=:\\d+ )" },
	{ IN_LOG, hide_program, "(?:[Pp]rocess|pid) \\d{1,10} \\(\\K[^)]+" },
	{ IN_LOG, hide_program, "[Pp]rocess ['`]\\K[^']+" },
	{ IN_LOG, hide_program, STAMP "\\K.{1,64}?(?= invoked oom-killer| \\(\\d+\\): drop_caches|"
				": page allocation failure)" },
	{ IN_LOG, hide_program, "process \\K\\S{1,64}+(?= did not enable P_Key)" },
	{ IN_LOG, hide_program, STAMP "\\[ *\\d+\\](?: ++-?\\d++){7,12} \\K.+" },
	{ IN_LOG, hide_program, " in \\K[^\\s\\[]{1,255}+(?=\\[" H "+[+,])" },
	{ IN_LOG, hide_name, "cpuset=\\K[^\\s,/]+" },

	/* Where it names a server, a subsystem, a filesystem, an interface or a part. */
	{ IN_LOG, hide_host, "(?:(?:nfs|nfs_acl|NFS|lockd|RPC|v4):? |\\()[Ss]erver \\K" HOST },
	{ IN_LOG, hide_host, "(?:trunking (?:succeeded|failed) for|cannot (?:un)?monitor|"
			     "all locks held by|RPC handle for|Locks for) \\K" HOST },
	{ IN_LOG, hide_host, "[Hh]ostname(?: set to|:)? [<\"]?\\K" HOST },
	{ IN_LOG, hide_host, "NFS: \\K[^\\s:]{1,255}+(?=: lost \\d)" },
	{ IN_LOG, hide_name, "(?:\\\\x5c|\\\\){2}\\K(?!x5c)[[:alnum:]]\\S*" },
	{ IN_LOG, hide_storage_name, "(?:NQN|nqn:?|subsystem|new ctrl:) \"\\K[^\"]+" },
	{ IN_LOG, hide_storage_name, "(?:(?:for|to|invalid) subsys(?:tem)? |: Subsystem |for NQN |"
				     "(?:by|/) host |(?:host|subsys)nqn(?:=|:? )|user-assigned: )"
				     "(?!already)\\K" WORD },
	{ IN_LOG, hide_name, "(?:rnbd|rtrs)_\\w{1,16} L\\d{1,6}: <\\K[^>]+" },
	{ IN_LOG, hide_name, "(?:\\[session=|(?:on|from|for|RTRS) [Ss]ession |pnetid |open file )"
			     "(?=[[:alpha:]])\\K" WORD },
	{ IN_LOG, hide_name, START "\\K[\\w-]{1,32}?(?=-(?:OST|MDT)" H "{4})" },
	{ IN_LOG, hide_name, "Lustre: (?:M|Unm)ounted \\K[\\w-]{1,32}?(?=-client)" },
	{ IN_LOG, hide_name, "(?:device label |[Vv]olume label |fsid=|\\] drbd |[Pp]ool '|"
			     "LIO-ORG {1,8}+)\\K" WORD },
	{ IN_LOG, withhold, "X\\.509 cert '\\K[^']+" },
	{ IN_LOG, hide_interface, START "\\K[\\w.-]{1,15}+(?=: (?:renamed from|port \\d+\\(|"
				  "entered (?:promiscuous|allmulticast)))" },
	{ IN_LOG, hide_interface, "(?:renamed from |: port \\d{1,5}\\()\\K[\\w.-]+" },
	{ ANYWHERE, hide_name, START "(?i:serial(?:[ _]?(?:number|num|no))?|s/?n) ?[:=] *+"
			       "(?!8250/)(?=\\S{4})\\K" WORD },
	{ ANYWHERE, hide_name, START "(?i:serial[ _]number)\\.? (?=\\S{0,40}\\d)\\K" WORD },

	/* Versions with the shape of an address. */
	{ ANYWHERE, hide_likely_version, START "(?i:firmware|fw|version|ver|ofed|pkg|rev)"
					 "(?i:[ _-]?ver(?:sion)?)?[ :=_-]{1,3}v?\\K" QUAD },
	{ ANYWHERE, hide_likely_version, "(?<![\\d.])(?:\\d{1,2}\\.\\d{1,2}-|" START "v)\\K" QUAD },

	/* Shapes. */
	{ ANYWHERE, hide_storage_name, START "[ni]qn\\.\\d{4}" WORD },
	{ ANYWHERE, hide_id, START H "{8}(?:-" H "{4}){3}-" H "{12}" END },
	{ ANYWHERE, hide_link_address, START H "{2}(?:(?::" H "{2}){5,}+|(?:-" H "{2}){5,}+)"
				       "(?![[:alnum:]]|::|:" H ")" },
	{ ANYWHERE, hide_address, START "(?:(?:" GROUP ":){6}(?:" QUAD "|" GROUP ":" GROUP ")|"
				  "(?:" GROUP "(?::" GROUP "){0,6})?::(?:(?:" GROUP ":){0,6}"
				  "(?:" QUAD "|" GROUP "))?)" END },
	/* A bridge's id has no leading zeros. */
	{ ANYWHERE, hide_link_address, START H "{1,2}(?::" H "{1,2}){5}" END },
	{ ANYWHERE, hide_link_address, START H "{4}(?:(?::" H "{4}){3}|(?:\\." H "{4}){2})" END },
	{ ANYWHERE, hide_quad, "(?:(?<!\\d)|(?<=\\\\x09))" QUAD },
	{ ANYWHERE, hide_interface, START "(?:en|wl)x" H "{12}" END },
	{ ANYWHERE, hide_guid, "(?i:guid|id_ext|switchid|wwp?n)[ :=]{1,3}"
			       "\\K(?:0x)?" H "{6,}+" END },
	{ ANYWHERE, hide_guid, "(?<=[a-z]x)" H "{12,}+" END },
	{ ANYWHERE, hide_bare_number, START "(?:0x)?" H "{7,}+" END },
	{ ANYWHERE & ~IN_OWN_WORDS, hide_mentioned_path,
	  START "(?<![_/.)\\]-]|::)//?(?!sys/(?!fs/cgroup)|proc/|dev/(?!mapper|disk)|lib/firmware)"
	  "[\\w.](?:" WORD ")?" },
	{ IN_LOG | IN_VERSIONS, withhold, "\\(\\K[[:alpha:]][\\w.+-]{0,63}+@[\\w.-]{1,255}+(?=\\))|"
					  START "[\\w.+-]{1,64}+@(?=[[:alpha:]])" DOMAIN },
	{ ANYWHERE, hide_host, "(?<![\\w.-])(?=[[:alpha:]])" DOMAIN },
	{}
};

/* clang-format on */
