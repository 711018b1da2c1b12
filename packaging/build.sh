# shellcheck shell=bash disable=SC2034
# Sourced by the packaging scripts. TRILIGHT_PROFILE=dev packs a debug build, which the tests have already compiled.

profile=${TRILIGHT_PROFILE:-release}
case $profile in
  release) profile_folder=release ;;
  dev) profile_folder=debug ;;
  *) echo "TRILIGHT_PROFILE must be release or dev, not $profile." >&2; exit 2 ;;
esac

version=$(cargo pkgid --locked)
version=${version##*[#@]}

# Prints a value of tauri.conf.json, such as bundle.publisher.
app_setting() {
  node --print "require('./tauri.conf.json').$1"
}
