;;; lint.el --- Byte-compile and checkdoc the mode  -*- lexical-binding: t -*-

;;; Commentary:

;; Run as: emacs --batch -l lint.el.  Any warning fails it.

;;; Code:

(require 'bytecomp)
(require 'checkdoc)
(package-initialize)

(let* ((mode (expand-file-name "petri-mode.el" (file-name-directory load-file-name)))
       (compiled (make-temp-file "petri-mode" nil ".elc"))
       (byte-compile-dest-file-function (lambda (_) compiled))
       (byte-compile-error-on-warn t)
       (compiles (byte-compile-file mode)))
  (delete-file compiled)
  (checkdoc-file mode)
  (kill-emacs (if (and compiles (not (get-buffer "*Warnings*"))) 0 1)))

;;; lint.el ends here
