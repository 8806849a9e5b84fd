"""pdfminer's interpreter, made to follow clipping and transparency too."""

from typing import Any

from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, resolve1
from pdfminer.psparser import literal_name

from .drawing import Drawing


def drawing_of(page: PDFPage, fonts: PDFResourceManager) -> Drawing:
    drawing = Drawing(fonts)
    _Interpreter(fonts, drawing).process_page(page)
    return drawing


class _Interpreter(PDFPageInterpreter):
    device: Drawing

    def get_current_state(self) -> Any:
        return super().get_current_state(), self.device.clip, self.device.is_transparent

    def set_current_state(self, state: Any) -> None:
        inherited, self.device.clip, self.device.is_transparent = state
        super().set_current_state(inherited)

    def do_W(self) -> None:
        self.device.clip_to(self.curpath)

    do_W_a = do_W

    def do_gs(self, name: Any) -> None:
        states = dict_value(dict_value(self.resources or {}).get("ExtGState", {}))
        opacity = resolve1(dict_value(states.get(literal_name(name), {})).get("ca"))
        if opacity is not None:
            self.device.is_transparent = opacity == 0

    def do_BT(self) -> None:
        self.device.text_objects += 1
        super().do_BT()

    def do_Do(self, xobjid_arg: Any) -> None:
        self.do_q()  # pdfminer would leave a form's matrix in force
        super().do_Do(xobjid_arg)
        self.do_Q()
