"""Pictures that a notebook shows."""

import base64
import os
import warnings

from . import _native
from ._arguments import FilePath


class Image(bytes):
    """The bytes of a PNG or a GIF. A notebook shows it."""

    _still: bytes | None = None

    def _with_still(self, png: bytes) -> "Image":
        """Gives a GIF a PNG to stand in for it in a console that shows no animation, such as Spyder's."""
        self._still = bytes(png)
        return self

    def save(self, path: FilePath) -> None:
        """Writes it to a file, whole or not at all."""
        extension = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]
        if extension not in ("", f".{self._kind}"):
            message = f"the file will hold a {self._kind.upper()}, though its name ends in {extension}"
            warnings.warn(message, stacklevel=2)
        _native.write_file(path, self)

    @property
    def _kind(self) -> str:
        return "gif" if self.startswith(b"GIF") else "png"

    def _repr_html_(self) -> str:
        return f'<img src="data:image/{self._kind};base64,{base64.b64encode(self).decode()}">'

    def _repr_png_(self) -> bytes | None:
        return bytes(self) if self._kind == "png" else self._still

    def __repr__(self) -> str:
        return f"<Image: a {self._kind.upper()} of {len(self):,} bytes>"

    __str__ = __repr__
