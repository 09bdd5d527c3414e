# shellcheck shell=bash
# What the scripts share: the Debian packages that each needs, and how to install and build.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck disable=SC2034 # for the scripts that source this
builds=${BIBWEAVE_BUILD_DIR:-$root/build}
cores=$(nproc)

declare -A packages=(
    [build]="gcc libc6-dev make cmake pkgconf librdf0-dev libraptor2-dev librasqal3-dev
             libjansson-dev libutf8proc-dev zlib1g-dev libxml2-dev libpcre2-dev libxxhash-dev
             liblmdb-dev libmicrohttpd-dev libcurl4-gnutls-dev libcsv-dev libyaml-dev libstemmer-dev
             libzstd-dev nettle-dev libjs-codemirror"
    [test]="curl libcmocka-dev python3 python3-rdflib raptor2-utils python3-sparqlwrapper
            python3-networkx g++ binutils dpkg-dev file git groff-base zsh xz-utils"
    [test_all]="chromium chromium-driver python3-selenium texlive-binaries texlive-base
                texlive-latex-recommended texlive-bibtex-extra biber virtuoso-opensource-7-bin"
    [format]="clang-format-14"
    [lint]="clang-tidy-14 shellcheck mypy"
)

# Installs what is missing of the named groups. Without apt, CMake names what it cannot find.
need() {
    command -v apt-get >/dev/null || return 0
    local group package installed missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    installed=$(dpkg-query -W -f '${db:Status-Status}=${Package} ')
    for group; do
        for package in ${packages[$group]}; do
            [[ " $installed" == *" installed=$package "* ]] || missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may have every package.
    "${apt[@]}" update </dev/null >&2 || true
    quietly "${apt[@]}" -o DPkg::Lock::Timeout=120 install -y --no-install-recommends "${missing[@]}"
}

# Runs a command without stdin, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" </dev/null 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

# build FOLDER [CMAKE_OPTION...]
# The lock is for pipelines, in which two scripts/run start at once.
build() {
    local folder=$1
    shift
    mkdir -p "$folder"
    {
        flock 9
        [[ -x $folder/bibweave ]] || echo "Building bibweave in $folder" >&2
        if (($#)) || [[ ! -x $folder/bibweave ]]; then
            quietly cmake -S "$root" -B "$folder" "$@"
        fi
        quietly cmake --build "$folder" --parallel "$cores"
    } 9>"$folder/.lock"
}

# Prints the project's C files that match a pattern, each followed by a NUL.
c_files() {
    local folder
    for folder in src tests bench; do
        [[ ! -d $root/$folder ]] || find "$root/$folder" -name "$1" -print0
    done
}
