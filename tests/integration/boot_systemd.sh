#!/bin/sh
# Boots systemd as PID 1 over a throw-away copy of this system, with nothing to start but the
# journal. It must run in new mount, pid, net, uts, ipc and cgroup namespaces; DIR becomes /mnt.
#
#     boot_systemd.sh DIR
set -eu
[ $$ = 1 ]

shared=$1
scratch=$shared/scratch
root=$scratch/root
mkdir "$scratch"
mount -t tmpfs tmpfs "$scratch"
mkdir "$root"
mount -t tmpfs -o mode=755 tmpfs "$root"
cd "$root"

mkdir dev etc home mnt old proc root run sys tmp usr var
chmod 1777 tmp
cp -P /bin /lib* /sbin . # links into /usr
for tree in etc usr var; do
    mkdir "$scratch/$tree" "$scratch/$tree.work"
    mount -t overlay -o "lowerdir=/$tree,upperdir=$scratch/$tree,workdir=$scratch/$tree.work" \
        overlay "$tree"
done
mount --bind "$shared" mnt

# The kernel's settings and devices stay out of its reach.
mount -t proc proc proc
mount --bind -o ro proc/sys proc/sys
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 tmpfs dev
cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty dev
mkdir dev/pts
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx

pivot_root . old
umount --lazy /old

rm -rf /etc/systemd/system/* /usr/lib/systemd/system/*.target.wants \
    /usr/lib/systemd/system-generators /usr/sbin/policy-rc.d /etc/dpkg/dpkg.cfg.d /var/log/journal
exec env -i container=shoal-test \
    setpriv --bounding-set=-sys_module,-sys_time,-sys_boot,-sys_rawio,-audit_control,-audit_read \
    /usr/lib/systemd/systemd --unit=systemd-journald.service
