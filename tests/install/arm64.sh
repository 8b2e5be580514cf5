#!/bin/bash
# arm64.sh test, or arm64.sh dist FOLDER: runs the tests that TESTS names, or writes the archive to
# that folder, in an arm64 Debian that qemu-user emulates. Only the compiling is done outside it.

# The kernel must hand arm64 programs to qemu. Unless it already does, that is arranged in a mount
# namespace, so that it ends with this script.
handlers=/proc/sys/fs/binfmt_misc
if [ ! -e $handlers/qemu-aarch64 ]; then
  exec unshare --mount sh -ec "mount -t binfmt_misc none $handlers
    [ -e $handlers/qemu-aarch64 ] || cat /usr/lib/binfmt.d/qemu-aarch64.conf >$handlers/register
    exec bash \"\$@\"" - "$0" "$@"
fi

# shellcheck source=tests/install/roots.sh
. "$(dirname "$0")/roots.sh"
use_root bookworm-arm64 bookworm --arch=arm64 --include=gcc,libc6-dev,make

# Files keep their times, so that only what has changed is built again.
mkdir -p "$root/src"
find "$root/src" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
git -C "$source" ls-files -z --cached --others --exclude-standard |
  tar -C "$source" --null -T - --ignore-failed-read -cf - | tar -C "$root/src" -xf -
run root 'cd /src && sh assets/packaging/need.sh build test compiler package &&
  make -s build/libraries.mk build/test-packages'

# From outside, a link to /lib leads nowhere, and the linker would take the static library instead.
find "$root/usr/lib/aarch64-linux-gnu" -maxdepth 1 -lname '/lib/*' |
  while read -r link; do ln -sfr "$root$(readlink "$link")" "$link"; done
includes=$(sed -n "s|^LIBRARY_CFLAGS :=||p" "$root/src/build/libraries.mk")
env -u MAKEFLAGS -u MAKELEVEL -u LDFLAGS make -s -C "$root/src" programs \
  CC="aarch64-linux-gnu-gcc --sysroot=$root" LIBRARY_CFLAGS="${includes// \// $root/}" \
  TESTS="$TESTS"

if [ "$1" = dist ]; then
  run root 'cd /src && make -s dist'
  mv -v "$root"/src/build/fplab-*.tar.gz "$2"
  exit
fi

# on_a_real_kernel COMMAND: boots Linux with pages of 16 KiB, as Apple's processors have, in
# qemu-system, and runs the command there in the same root.
on_a_real_kernel() {
  local shared=$root
  use_root trixie-arm64-kernel trixie --arch=arm64 --download-only \
    --include=linux-image-arm64-16k,busybox-static
  for package in "$root"/var/cache/apt/archives/{linux-image-6,busybox-static}*.deb; do
    dpkg -x "$package" "$root"
  done
  mkdir -p "$root/start/new"
  cp "$root/usr/bin/busybox" "$root/start/"
  for module in netfs 9pnet 9pnet_virtio 9p; do
    find "$root/usr/lib/modules" -name $module.ko.xz -exec xz -dc {} + >"$root/start/$module.ko"
  done
  cat >"$root/start/init" <<END
#!/busybox sh
/busybox mkdir /bin; /busybox --install -s /bin; PATH=/bin
for module in netfs 9pnet 9pnet_virtio 9p; do insmod \$module.ko; done
mount -t 9p -o trans=virtio,cache=loose,msize=512000,ro root new
mount -t proc proc new/proc; mount -t tmpfs tmp new/tmp; mount -t devtmpfs dev new/dev
mkdir new/dev/pts; mount -t devpts pts new/dev/pts; ln -s /proc/self/fd/0 new/dev/stdin
HOME=/tmp PATH=/usr/bin exec /bin/switch_root new /bin/sh -c '$1; echo "Status \$?"; echo o >/proc/sysrq-trigger; sleep 60'
END
  chmod +x "$root/start/init"
  (cd "$root/start" && find . | cpio -o -H newc --quiet) >"$root/initrd"
  qemu-system-aarch64 -M virt -cpu neoverse-n1 -smp 2 -m 4G -nographic -nic none -no-reboot \
    -kernel "$root"/boot/vmlinuz* -initrd "$root/initrd" -append 'console=ttyAMA0 quiet panic=-1' \
    -virtfs "local,path=$shared,mount_tag=root,security_model=none,readonly=on" </dev/null |
    tee "$root/console"
  grep -q '^Status 0' "$root/console"
}

patiently='cd /src && FPLAB_TEST_SECONDS=7200'
run root "$patiently make -s test TESTS='$TESTS'" | tee "$root/src/build/test.log" && exit
failed=$(awk '/^FAIL [a-z]+\// { printf " build/tests/%s", $2 }' "$root/src/build/test.log")
echo "qemu-user has no seccomp, Landlock or subreapers, so what failed runs again on a real kernel."
on_a_real_kernel "$patiently sh tests/run.sh$failed"
