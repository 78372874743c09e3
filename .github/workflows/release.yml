# docs/releasing.md says what has to be set.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  # It runs none of the project's code, so no dependency sees the credentials.
  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      id-token: write # for provenance
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24 # whose npm can be a trusted publisher
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: release
      - name: Publish the tarballs that CI tested
        shell: bash
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          version="${GITHUB_REF_NAME#v}"
          if [[ ! -f "release/cluster-firewall-$version.tgz" ]]; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in package.json. Delete it, and tag with npm version."
            exit 1
          fi
          if [[ -n "$NPM_TOKEN" ]]; then
            registry="$(npm config get registry)"
            echo "${registry#https:}:_authToken=\${NPM_TOKEN}" >> ~/.npmrc
          fi
          if [[ "$version" == *-* ]]; then tag=next; else tag=latest; fi

          for tarball in ./release/*.tgz; do
            name="$(basename "$tarball" "-$version.tgz")"
            if [[ "$(npm view "$name@$version" version 2> /dev/null)" == "$version" ]]; then
              echo "$name@$version is published already."
            else
              npm publish "$tarball" --provenance --access public --tag "$tag"
            fi
          done
