// SPDX-License-Identifier: GPL-2.0
/* Each write to /sys/kernel/debug/qperr_ulp is a command, and a read gives its reply. */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "ulp.h"

#define MAX_DEVICES 64

/* Commands read-hold it, so that no device goes away under one. */
static DECLARE_RWSEM(devices_rwsem);
static struct ib_device *devices[MAX_DEVICES];
static LIST_HEAD(users);
static struct dentry *command_file;

struct ib_device *ulp_find_device(const char *name)
{
	int i;

	for (i = 0; i < MAX_DEVICES; i++) {
		if (devices[i] && !strcmp(dev_name(&devices[i]->dev), name))
			return devices[i];
	}
	return NULL;
}

unsigned int ulp_number(const char *text)
{
	unsigned int number;

	return kstrtouint(text, 0, &number) ? 0 : number;
}

int ulp_reply(struct ulp *ulp, const char *format, ...)
{
	size_t used = strlen(ulp->reply);
	va_list args;

	va_start(args, format);
	vsnprintf(ulp->reply + used, sizeof(ulp->reply) - used - 1, format, args);
	va_end(args);
	return 0;
}

static int run(struct ulp *ulp, char *line)
{
	static const struct ulp_command *const tables[] = {
		ulp_queue_commands, ulp_traffic_commands, ulp_inject_commands,
		ulp_cm_commands,    ulp_measure_commands, ulp_disguise_commands,
	};
	const struct ulp_command *command;
	char *argv[ULP_MAX_ARGUMENTS + 1];
	unsigned int i, argc = 0;

	while (line && argc < ARRAY_SIZE(argv))
		argv[argc++] = strsep(&line, " ");
	for (i = 0; i < ARRAY_SIZE(tables); i++) {
		for (command = tables[i]; command->name; command++) {
			if (!strcmp(command->name, argv[0]) && command->arguments == argc - 1)
				return command->run(ulp, argv + 1);
		}
	}
	return -EINVAL;
}

static ssize_t write_command(struct file *file, const char __user *from, size_t size, loff_t *at)
{
	struct ulp *ulp = file->private_data;
	char line[128] = "";
	int err;

	if (size >= sizeof(line) || copy_from_user(line, from, size))
		return -EINVAL;
	ulp->reply[0] = '\0';
	down_read(&devices_rwsem);
	err = run(ulp, strim(line));
	up_read(&devices_rwsem);
	/* It takes the driver's lock, under which devices are added. */
	if (ulp->reset)
		ulp->reset(ulp->adapter_to_reset, true);
	ulp->reset = NULL;
	strlcat(ulp->reply, "\n", sizeof(ulp->reply));
	*at = 0;
	return err ?: size;
}

static ssize_t read_reply(struct file *file, char __user *to, size_t size, loff_t *at)
{
	struct ulp *ulp = file->private_data;

	return simple_read_from_buffer(to, size, at, ulp->reply, strlen(ulp->reply));
}

static int open_ulp(struct inode *inode, struct file *file)
{
	struct ulp *ulp = kzalloc(sizeof(*ulp), GFP_KERNEL);

	if (!ulp)
		return -ENOMEM;
	ulp->settings = (struct ulp_settings){ .cq_depth = 1024, .timeout = 17, .retry = 6 };
	strscpy(ulp->owner, KBUILD_MODNAME, sizeof(ulp->owner));
	init_completion(&ulp->cm_answered);
	file->private_data = ulp;
	down_write(&devices_rwsem);
	list_add(&ulp->link, &users);
	up_write(&devices_rwsem);
	return 0;
}

static int release_ulp(struct inode *inode, struct file *file)
{
	struct ulp *ulp = file->private_data;

	down_write(&devices_rwsem);
	ulp_close(ulp);
	list_del(&ulp->link);
	up_write(&devices_rwsem);
	kfree(ulp);
	return 0;
}

static const struct file_operations command_fops = {
	.owner = THIS_MODULE,
	.open = open_ulp,
	.release = release_ulp,
	.read = read_reply,
	.write = write_command,
};

static void replace_device(struct ib_device *old, struct ib_device *ibdev)
{
	struct ulp *ulp;
	int i;

	down_write(&devices_rwsem);
	for (i = 0; i < MAX_DEVICES - 1 && devices[i] != old; i++)
		;
	devices[i] = ibdev;
	list_for_each_entry(ulp, &users, link) {
		if (old && (ulp->client.ibdev == old || ulp->server.ibdev == old))
			ulp_close(ulp);
	}
	up_write(&devices_rwsem);
}

static int add_device(struct ib_device *ibdev)
{
	replace_device(NULL, ibdev);
	return 0;
}

static void remove_device(struct ib_device *ibdev, void *unused)
{
	replace_device(ibdev, NULL);
}

static struct ib_client client = {
	.name = KBUILD_MODNAME,
	.add = add_device,
	.remove = remove_device,
};

static int __init ulp_init(void)
{
	int err = ib_register_client(&client);

	if (!err)
		command_file = debugfs_create_file(KBUILD_MODNAME, 0600, NULL, NULL, &command_fops);
	return err;
}

static void __exit ulp_exit(void)
{
	debugfs_remove(command_file);
	ib_unregister_client(&client);
}

module_init(ulp_init);
module_exit(ulp_exit);
MODULE_DESCRIPTION("A ULP for the tests of rdma_qperr");
MODULE_LICENSE("GPL");
